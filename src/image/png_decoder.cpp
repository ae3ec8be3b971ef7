#include "image/png_decoder.h"

#include "image/alpha.h"
#include "image/exif.h"
#include "image/png_file.h"

namespace tuppence {
namespace {

void convert_to_rgba(png_structp png) {
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_filler(png, 0xFF, PNG_FILLER_AFTER);
}

class PngDecoder final : public Decoder {
 public:
  explicit PngDecoder(std::string_view bytes) : bytes_(bytes), file_(bytes) {}

  Result<> read_header() { return file_.read_header(); }

  [[nodiscard]] Size size() const override { return file_.size(); }

  [[nodiscard]] Orientation orientation() const override { return orientation_of_png(bytes_); }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    // Each row is coded against the one above, so only those below the crop can be left out, and
    // not even those in an interlaced file.
    const bool interlaced =
        png_get_interlace_type(file_.handle(), file_.info()) != PNG_INTERLACE_NONE;
    const int rows = interlaced ? size().height : part.bottom();
    const bool has_alpha =
        (png_get_color_type(file_.handle(), file_.info()) & PNG_COLOR_MASK_ALPHA) != 0 ||
        png_get_valid(file_.handle(), file_.info(), PNG_INFO_tRNS) != 0;
    buffer.reset({size().width, rows});
    TRY(file_.read_rows(convert_to_rgba, rows, buffer.row(0), buffer.view().stride));
    if (has_alpha) lay_over_white(buffer);
    return buffer.view().crop(part);
  }

 private:
  std::string_view bytes_;
  PngFile file_;
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_png(std::string_view bytes) {
  auto decoder = std::make_unique<PngDecoder>(bytes);
  TRY(decoder->read_header());
  return decoder;
}

}  // namespace tuppence
