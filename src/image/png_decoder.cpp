#include "image/png_decoder.h"

#include <csetjmp>
#include <string>

#include <png.h>

#include "image/alpha.h"
#include "image/exif.h"

namespace tuppence {
namespace {

class PngDecoder final : public Decoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : bytes_(bytes),
        unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, give_up,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}

  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() override { png_destroy_read_struct(&png_, &info_, nullptr); }

  Result<> read_header() {
    if (info_ == nullptr) return failure("out of memory");
    return guarded([&] {
      png_set_read_fn(png_, this, read_bytes);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours say what is wrong.
      // Passes over text and colour profiles, which can inflate to any size.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png_, info_);
    });
  }

  [[nodiscard]] Size size() const override {
    return {static_cast<int>(png_get_image_width(png_, info_)),
            static_cast<int>(png_get_image_height(png_, info_))};
  }

  [[nodiscard]] Orientation orientation() const override { return orientation_of_png(bytes_); }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    // Each row is coded against the one above, so only those below the crop can be left out, and
    // not even those in an interlaced file.
    const bool interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
    const int rows = interlaced ? size().height : part.bottom();
    const bool has_alpha = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 ||
                           png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    buffer.reset({size().width, rows});
    TRY(guarded([&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_filler(png_, 0xFF, PNG_FILLER_AFTER);
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      for (int pass = 0; pass < passes; ++pass) {
        for (int y = 0; y < rows; ++y) png_read_row(png_, buffer.row(y), nullptr);
      }
    }));
    if (has_alpha) lay_over_white(buffer);
    return buffer.view().crop(part);
  }

 private:
  /// The library reports an error by a longjmp out of `calls`, which must own nothing.
  template <class Calls>
  Result<> guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) return bad_input("damaged PNG ({})", problem_);
    calls();
    return {};
  }

  static void give_up(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->problem_ = message;
    png_longjmp(png, 1);
  }

  static void read_bytes(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "the file is cut short");
    unread.remove_prefix(unread.copy(reinterpret_cast<char*>(into), count));
  }

  std::string_view bytes_;
  std::string_view unread_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_png(std::string_view bytes) {
  auto decoder = std::make_unique<PngDecoder>(bytes);
  TRY(decoder->read_header());
  return decoder;
}

}  // namespace tuppence
