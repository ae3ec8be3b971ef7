// Where a node keeps the results of setups: CACHE/KEY/NAME/, one folder to an entry. An entry
// appears whole. Locks only save work, so a file system that has none will do.
#pragma once

#include <functional>

#include "base/digest.h"
#include "base/file.h"
#include "base/units.h"

namespace tuppence {

/// The entries of one key.
class SetupCache {
 public:
  /// Only the owner can read what it makes.
  static Result<SetupCache> open(const fs::path& cache, const Digest& key);

  /// Waits while another job is running this setup, and calls `when_waiting` first if so.
  void lock_to_read(const std::function<void()>& when_waiting) const;

  /// Gives up the lock to read, whether or not it gets this one.
  [[nodiscard]] bool try_lock_to_write() const;

  [[nodiscard]] fs::path entry(const Digest& name) const { return folder_ / name.short_hex(); }
  void note_use(const Digest& name) const;
  void clear() const;

  /// `fill` writes the entry into the folder that it is given. Those that have gone unused longest,
  /// of any key, are removed first, until `size` fits within `limit`.
  Result<> add(const Digest& name, Bytes size, Bytes limit,
               const std::function<Result<>(const fs::path&)>& fill) const;

 private:
  SetupCache(fs::path folder, File lock) : folder_(std::move(folder)), lock_(std::move(lock)) {}

  void shrink_to(Bytes limit) const;

  fs::path folder_;
  File lock_;
};

}  // namespace tuppence
