// Numbers in stored formats, which are all little-endian.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace tuppence {

static_assert(std::endian::native == std::endian::little, "a big-endian port must swap here");

template <class T>
void append_number(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// `bytes` must hold a whole T at `offset`.
template <class T>
T number_at(std::string_view bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

}  // namespace tuppence
