// An object store: whole objects under keys such as "objects/ab/cd". It promises no more than S3
// does, so that code written against it runs on either. store_test.cpp is the contract.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tuppence {

/// Every call blocks, and is safe from any thread. A missing object is ErrorKind::kNotFound.
class Store {
 public:
  virtual ~Store() = default;

  /// The same from any working folder; open_store takes it.
  [[nodiscard]] virtual std::string uri() const = 0;

  [[nodiscard]] virtual Result<bool> has(std::string_view key) const = 0;
  [[nodiscard]] virtual Result<std::string> get(std::string_view key) const = 0;

  /// Fills `buffer` from `offset`, and fails if the object ends first.
  [[nodiscard]] virtual Result<> read(std::string_view key, std::uint64_t offset,
                                      std::span<char> buffer) const = 0;

  /// The sorted keys under "FOLDER/", at any depth.
  [[nodiscard]] virtual Result<std::vector<std::string>> list(std::string_view folder) const = 0;

  /// Stores the object whole and durably, unless the key is taken. Of several writers that race
  /// for one key, exactly one gets true.
  virtual Result<bool> create(std::string_view key, std::string_view content) = 0;
};

/// Touches nothing: a store comes into being with its first object.
Result<std::unique_ptr<Store>> open_store(std::string_view uri);

}  // namespace tuppence
