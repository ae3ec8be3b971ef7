// Reads the fields of a header that cannot be trusted.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace tuppence {

/// Past the end it gives zeros, and remembers that.
class Fields {
 public:
  explicit Fields(std::string_view bytes, std::endian order = std::endian::big)
      : rest_(bytes), order_(order) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool is_sound() const { return is_sound_; }

  std::string_view bytes(std::size_t count) {
    is_sound_ &= count <= rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Of at most four bytes.
  template <class T = int>
  T number(std::size_t size) {
    std::uint32_t value = 0;
    for (int shift = 0; const std::uint8_t byte : bytes(size)) {
      value = order_ == std::endian::big ? value << 8 | byte : value | std::uint32_t{byte} << shift;
      shift += 8;
    }
    return static_cast<T>(value);
  }

 private:
  std::string_view rest_;
  std::endian order_;
  bool is_sound_ = true;
};

}  // namespace tuppence
