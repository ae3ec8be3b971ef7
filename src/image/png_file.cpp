#include "image/png_file.h"

#include <csetjmp>

namespace tuppence {

PngFile::PngFile(std::string_view bytes)
    : unread_(bytes),
      png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, give_up,
                                  [](png_structp, png_const_charp) {})),
      info_(png_create_info_struct(png_)) {}

/// The library reports an error by a longjmp out of `calls`, which must own nothing.
template <class Calls>
Result<> PngFile::guarded(const Calls& calls) {
  if (setjmp(png_jmpbuf(png_)) != 0) return bad_input("damaged PNG ({})", problem_);
  calls();
  return {};
}

Result<> PngFile::read_header() {
  if (info_ == nullptr) return failure("out of memory");
  return guarded([&] {
    png_set_read_fn(png_, this, read_bytes);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours say what is wrong.
    // Passes over text and colour profiles, which can inflate to any size.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
  });
}

Size PngFile::size() const {
  return {static_cast<int>(png_get_image_width(png_, info_)),
          static_cast<int>(png_get_image_height(png_, info_))};
}

Result<> PngFile::read_rows(void (*set_up)(png_structp), int rows, std::uint8_t* out,
                            std::ptrdiff_t stride) {
  return guarded([&] {
    set_up(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < rows; ++y) png_read_row(png_, out + y * stride, nullptr);
    }
  });
}

void PngFile::give_up(png_structp png, png_const_charp message) {
  static_cast<PngFile*>(png_get_error_ptr(png))->problem_ = message;
  png_longjmp(png, 1);
}

void PngFile::read_bytes(png_structp png, png_bytep into, std::size_t count) {
  std::string_view& unread = static_cast<PngFile*>(png_get_io_ptr(png))->unread_;
  if (count > unread.size()) png_error(png, "the file is cut short");
  unread.remove_prefix(unread.copy(reinterpret_cast<char*>(into), count));
}

}  // namespace tuppence
