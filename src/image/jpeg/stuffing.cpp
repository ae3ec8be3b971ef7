#include "image/jpeg/stuffing.h"

#include <cstdint>

namespace tuppence {
namespace {

constexpr char kEscape = '\xFF';

bool is_restart(char marker) { return (static_cast<std::uint8_t>(marker) & 0xF8) == 0xD0; }

}  // namespace

std::size_t take_out_stuffing(std::string_view scan, char* out) {
  for (std::size_t size = 0;;) {
    const std::size_t plain = scan.copy(out + size, scan.find(kEscape));
    size += plain;
    if (plain + 2 > scan.size()) return size;
    const char next = scan[plain + 1];
    if (next == 0) {
      out[size++] = kEscape;
    } else if (!is_restart(next)) {
      return size;
    }
    scan.remove_prefix(plain + 2);
  }
}

std::size_t size_with_stuffing(std::string_view scan, std::size_t count) {
  std::size_t size = 0;
  while (count > 0) {
    const bool is_escaped = scan[size] == kEscape;
    if (!is_escaped || scan[size + 1] == 0) --count;
    size += is_escaped ? 2 : 1;
  }
  return size;
}

}  // namespace tuppence
