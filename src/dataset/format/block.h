// A shard's data is a run of blocks, each a checksum and then its content, so that any range of
// whole blocks can be fetched, cached and checked on its own.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/digest.h"
#include "base/random.h"
#include "base/wire.h"

namespace tuppence {

inline constexpr std::size_t kBlockHeadBytes = sizeof(std::uint64_t);

/// Where a block is in its object.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + size; }
};

inline std::string_view content_of(std::string_view block) { return block.substr(kBlockHeadBytes); }

/// It covers the shard's salt and the offset too, so a sound block in the wrong place fails.
inline std::uint64_t block_checksum(std::string_view block, std::uint32_t salt,
                                    std::uint64_t offset) {
  return checksum(content_of(block)) ^ Random { salt, offset }.next();
}

inline bool is_sound_block(std::string_view block, std::uint32_t salt, std::uint64_t offset) {
  return block.size() >= kBlockHeadBytes &&
         number_at<std::uint64_t>(block, 0) == block_checksum(block, salt, offset);
}

}  // namespace tuppence
