// Pictures in memory, and places within them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/error.h"

namespace tuppence {

constexpr int divide_up(int a, int b) { return (a + b - 1) / b; }

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static Rect all_of(Size size) { return {0, 0, size.width, size.height}; }

  bool operator==(const Rect&) const = default;
  [[nodiscard]] Size size() const { return {width, height}; }
  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int bottom() const { return y + height; }
  [[nodiscard]] Rect moved_by(int dx, int dy) const { return {x + dx, y + dy, width, height}; }

  /// Has no width or no height if the two do not meet.
  [[nodiscard]] Rect overlap(const Rect& other) const;
};

inline constexpr std::size_t kMostPixels = 250'000'000;  // A gigabyte for a thread that meets one.

/// Refuses a picture too large to hold, before any memory is taken for it.
Result<> check_pixel_limit(Size size);

inline constexpr int kChannels = 3;

/// Red, green, blue and one unused byte, so that a pixel is a SIMD lane.
inline constexpr std::ptrdiff_t kPixelBytes = 4;

/// Interleaved pixels that someone else owns.
struct PixelView {
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t stride = 0;
  Size size;

  [[nodiscard]] const std::uint8_t* row(int y) const { return data + y * stride; }
  [[nodiscard]] PixelView crop(const Rect& part) const {
    return {row(part.y) + part.x * kPixelBytes, stride, part.size()};
  }
};

bool have_same_colours(const PixelView& a, const PixelView& b);

/// A kernel that takes a `count` of samples may read and write up to this many bytes more.
inline constexpr int kKernelSlack = 128;

/// Interleaved pixels in a buffer that is reused from picture to picture. It ends in kKernelSlack.
class Pixels {
 public:
  /// Leaves the content unspecified. New memory is not touched, so a file that claims a great size
  /// and then ends takes little.
  void reset(Size size);

  [[nodiscard]] std::uint8_t* row(int y) { return bytes_.get() + y * stride(); }
  [[nodiscard]] PixelView view() const { return {bytes_.get(), stride(), size_}; }

 private:
  [[nodiscard]] std::ptrdiff_t stride() const { return size_.width * kPixelBytes; }

  std::unique_ptr<std::uint8_t[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would be zeroed.
  std::size_t capacity_ = 0;
  Size size_;
};

/// Memory that the widest vectors can be aligned to.
struct alignas(64) CacheLine {
  std::array<std::uint8_t, 64> bytes;
};

using RgbRow = std::array<std::uint8_t*, kChannels>;

/// A place to write in a picture of shape (3, height, width).
struct Planes {
  std::uint8_t* data = nullptr;
  Size whole;

  [[nodiscard]] std::uint8_t* row(int channel, int y) const {
    return data + channel * whole.area() + static_cast<std::ptrdiff_t>(y) * whole.width;
  }
  [[nodiscard]] RgbRow rows(int y) const { return {row(0, y), row(1, y), row(2, y)}; }
  [[nodiscard]] Planes from(int x, int y) const { return {row(0, y) + x, whole}; }
};

}  // namespace tuppence
