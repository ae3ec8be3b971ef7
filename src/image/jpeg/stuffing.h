// In a scan, 0xFF is followed by a stuffed zero, by the number of a restart, or by a marker that
// ends it. Taking these out first keeps their tests out of the loop that reads the codes.
#pragma once

#include <cstddef>
#include <string_view>

namespace tuppence {

/// Copies the coded bytes to `out`, which must have room for all of `scan`, and counts them.
std::size_t take_out_stuffing(std::string_view scan, char* out);

/// How much of `scan` its first `count` coded bytes take. It must have that many.
std::size_t size_with_stuffing(std::string_view scan, std::size_t count);

}  // namespace tuppence
