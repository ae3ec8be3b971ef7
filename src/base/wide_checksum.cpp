// Compiled for AVX2. So it must use no inline function that another file uses too, or the linker
// might give that file this one's copy.

#include "base/wide_checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tuppence {

std::uint64_t wide_checksum(const char* bytes, std::size_t size) {
  return XXH3_64bits(bytes, size);
}

}  // namespace tuppence
