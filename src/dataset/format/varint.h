// Numbers of seven bits to a byte, lowest first, with the top bit set in all but the last.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/wire.h"

namespace tuppence {

inline void append_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

inline void append_sized(std::string& bytes, std::string_view value) {
  append_varint(bytes, value.size());
  bytes += value;
}

/// Past the end it gives zeros and empty values, and remembers that.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool has_more() const { return is_sound_ && !rest_.empty(); }
  [[nodiscard]] bool is_sound() const { return is_sound_; }

  std::string_view bytes(std::uint64_t count) {
    is_sound_ &= count <= rest_.size();
    if (!is_sound_) return {};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class T>
  T number() {
    const std::string_view taken = bytes(sizeof(T));
    return is_sound_ ? number_at<T>(taken, 0) : T{};
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = number<std::uint8_t>();
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    is_sound_ = false;
    return 0;
  }

  std::string_view sized() { return bytes(varint()); }

 private:
  std::string_view rest_;
  bool is_sound_ = true;
};

}  // namespace tuppence
