#include "dataset/sources/chunked_file.h"

#include <algorithm>

namespace tuppence {

Result<std::string_view> ChunkedFile::read_from(std::uint64_t offset) {
  constexpr std::uint64_t kChunkBytes = 4 << 20;
  const std::uint64_t size = file_.info.size.count;
  if (offset >= size) return std::string_view{};

  const std::uint64_t first = offset - offset % kChunkBytes;
  const std::uint64_t end =
      std::min(size, first + kChunkBytes * (file_.store->is_remote() ? 8 : 2));
  std::erase_if(chunks_, [&](auto& chunk) { return chunk.first < first || chunk.first >= end; });
  for (std::uint64_t begin = first; begin < end; begin += kChunkBytes) {
    if (chunks_.contains(begin)) continue;
    chunks_[begin] = std::async(std::launch::async, [this, begin, size]() -> Result<std::string> {
      std::string chunk(std::min(size - begin, +kChunkBytes), '\0');
      TRY(file_.store->read(file_.info.key, begin, chunk, {}));
      return chunk;
    });
  }
  return chunks_[first].get().map(
      [&](std::string_view chunk) { return chunk.substr(offset - first); });
}

}  // namespace tuppence
