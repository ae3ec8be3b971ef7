// A PNG in memory, as libpng reads it. What the library would print becomes an error.
#pragma once

#include <string>
#include <string_view>

#include <png.h>

#include "base/error.h"
#include "image/pixels.h"

namespace tuppence {

class PngFile {
 public:
  explicit PngFile(std::string_view bytes);

  PngFile(const PngFile&) = delete;
  PngFile& operator=(const PngFile&) = delete;
  ~PngFile() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Result<> read_header();

  [[nodiscard]] png_structp handle() const { return png_; }
  [[nodiscard]] png_infop info() const { return info_; }
  [[nodiscard]] Size size() const;

  /// Calls `set_up` to choose the library's conversions, and reads `rows` rows, `stride` bytes
  /// apart. An interlaced file must be read whole.
  Result<> read_rows(void (*set_up)(png_structp), int rows, std::uint8_t* out,
                     std::ptrdiff_t stride);

 private:
  template <class Calls>
  Result<> guarded(const Calls& calls);
  static void give_up(png_structp png, png_const_charp message);
  static void read_bytes(png_structp png, png_bytep into, std::size_t count);

  std::string_view unread_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

}  // namespace tuppence
