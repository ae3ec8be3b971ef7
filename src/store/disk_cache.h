// A node's cache of parts of remote objects, shared by all of its processes.
//
// Each object is mirrored by a sparse file, which fills as ranges arrive. Nothing records which
// ranges have: a reader checks what it gets against its checksums, and a hole fails that check just
// as damage does. So there is no index to keep consistent, and kill -9 can break nothing.
//
// An object counts at its full size from its first byte. When the cache is full, a reader evicts
// only what it has no use for, and otherwise stops adding. Training reads all of a dataset again
// and again, and evicting its own least recently used part would leave no hits at all.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/host.h"
#include "store/store.h"

namespace tuppence {

inline constexpr std::uint64_t kPageBytes = 4096;

struct CacheSettings {
  fs::path folder;
  std::optional<Bytes> limit;  ///< By default 100 GB, or half of the disk's room if that is less.

  /// TUPPENCE_CACHE_DIR and TUPPENCE_CACHE_SIZE.
  static Result<CacheSettings> from(const Environment& environment);
};

/// Safe from any thread. A cache that is full, unwritable or deleted is a miss, never an error.
class DiskCache {
 public:
  explicit DiskCache(const CacheSettings& settings);

  /// Names the objects that this reader may need, which it then never evicts.
  void protect(std::vector<Digest> objects);

  /// Says whether `buffer` may now hold that range. The caller must check it.
  [[nodiscard]] bool read(const Digest& object, std::uint64_t offset, std::span<char> buffer) const;

  /// Says whether the bytes were kept. It costs least if their address and `offset` are equal
  /// modulo kPageBytes.
  bool write(const Digest& object, Bytes object_size, std::uint64_t offset, std::string_view bytes);

 private:
  bool write_past_page_cache(const fs::path& path, std::uint64_t offset, std::string_view bytes);
  Result<File> admit(const fs::path& path, Bytes size);
  Result<Bytes> take_stock();
  Bytes evict(Bytes wanted);

  fs::path folder_;
  Time opened_ = wall_time();
  std::atomic<int> direct_writes_ = 0;

  std::mutex mutex_;
  std::optional<Bytes> limit_;
  std::vector<Digest> protected_;                   ///< Sorted.
  std::optional<std::vector<ObjectInfo>> victims_;  ///< The least recently used comes last.
};

}  // namespace tuppence
