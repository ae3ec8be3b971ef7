// An object store: whole objects under keys such as "objects/ab/cd". It promises no more than S3
// does, so that code written against it runs on either. store_test.cpp is the contract.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/units.h"

namespace tuppence {

struct ObjectInfo {
  std::string key;
  Bytes size;
  Time modified;  ///< By the store's own clock, and perhaps only to the second.
};

/// Every call blocks, and is safe from any thread. A missing object is ErrorKind::kNotFound.
/// Passing faults are tried again inside the call, so an error is one to report. An object appears
/// whole and durable, or not at all.
class Store {
 public:
  virtual ~Store() = default;

  /// The same from any working folder, with no final slash; open_store takes it.
  [[nodiscard]] virtual std::string uri() const = 0;

  /// Whether each call crosses a network, so that it pays to make many at once and to cache.
  [[nodiscard]] virtual bool is_remote() const = 0;

  [[nodiscard]] virtual Result<std::optional<ObjectInfo>> find(std::string_view key) const = 0;
  [[nodiscard]] virtual Result<std::string> get(std::string_view key) const = 0;

  /// Fills `buffer` from `offset`, and fails if the object ends first. A stop makes it fail soon,
  /// however slow the store is.
  [[nodiscard]] virtual Result<> read(std::string_view key, std::uint64_t offset,
                                      std::span<char> buffer,
                                      const std::stop_token& stop) const = 0;

  /// The objects under "FOLDER/" at any depth, or all of them if `folder` is empty, sorted by key.
  [[nodiscard]] virtual Result<std::vector<ObjectInfo>> list(std::string_view folder) const = 0;

  /// Stores the object unless the key is taken. Of several writers that race for one key with
  /// different content, exactly one gets true.
  virtual Result<bool> create(std::string_view key, std::string_view content) = 0;

  /// These replace what the key holds. A file may be larger than memory.
  virtual Result<> put(std::string_view key, std::string_view content) = 0;
  virtual Result<> put_file(std::string_view key, const fs::path& file) = 0;

  /// A missing object is no error.
  virtual Result<> remove(std::string_view key) = 0;

  /// Frees what writes under "FOLDER/" left behind when they were cut off. None may be under way.
  virtual Result<> remove_drafts(std::string_view folder) = 0;

  [[nodiscard]] Result<bool> has(std::string_view key) const { return TRY(find(key)).has_value(); }

  /// How many calls are worth making at once.
  [[nodiscard]] int useful_threads() const { return is_remote() ? 64 : 4; }
};

/// Takes a folder's path or "s3://BUCKET/PREFIX". It touches nothing: a store comes into being with
/// its first object.
Result<std::unique_ptr<Store>> open_store(std::string_view uri);

}  // namespace tuppence
