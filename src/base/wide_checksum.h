// The checksum of digest.h at twice the speed, since the loader takes one of every picture.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tuppence {

/// On x86-64 it needs AVX2, which Debian's build of xxHash does not use.
std::uint64_t wide_checksum(const char* bytes, std::size_t size);

}  // namespace tuppence
