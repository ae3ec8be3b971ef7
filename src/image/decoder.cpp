#include "image/decoder.h"

#include "image/bmp/bmp_decoder.h"
#include "image/jpeg/entry_points.h"
#include "image/jpeg/indexed_decoder.h"
#include "image/jpeg/library_decoder.h"
#include "image/picture_format.h"
#include "image/png_decoder.h"
#include "image/tiff/tiff_decoder.h"
#include "image/webp_decoder.h"

namespace tuppence {
namespace {

Result<std::unique_ptr<Decoder>> open_by_signature(const EncodedImage& image,
                                                   const Kernels& kernels) {
  if (!image.entry_points.empty()) {
    if (auto decoder = open_indexed_jpeg(image, kernels)) return decoder;
  }
  switch (TRY(picture_format(image.bytes))) {
    case PictureFormat::kPng: return open_png(image.bytes);
    case PictureFormat::kWebp: return open_webp(image.bytes);
    case PictureFormat::kTiff: return open_tiff(image.bytes);
    case PictureFormat::kBmp: return open_bmp(image.bytes);
    case PictureFormat::kJpeg: break;
  }
  return open_jpeg(image.bytes);
}

class TurningDecoder final : public Decoder {
 public:
  TurningDecoder(std::unique_ptr<Decoder> stored, Orientation orientation)
      : stored_(std::move(stored)), orientation_(orientation) {}

  [[nodiscard]] Size size() const override { return orientation_.shown_size(stored_->size()); }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    thread_local Pixels unturned;
    const Rect stored_part = orientation_.stored_part(part, stored_->size());
    orientation_.turn(TRY(stored_->decode(stored_part, unturned)), buffer);
    return buffer.view();
  }

 private:
  std::unique_ptr<Decoder> stored_;
  Orientation orientation_;
};

Result<PixelView> decode_whole(const EncodedImage& image, Pixels& buffer) {
  const auto decoder = TRY(open_image(image));
  return decoder->decode(Rect::all_of(decoder->size()), buffer);
}

}  // namespace

Result<> Decoder::decode_strips(const Rect& part, Strips& strips, const Kernels& kernels) {
  thread_local Pixels buffer;
  const PixelView pixels = TRY(decode(part, buffer));
  strips.fill(part.size(), [&](int y, const RgbRow& out) {
    kernels.part_channels(pixels.row(y), part.width, out);
  });
  return {};
}

Result<std::unique_ptr<Decoder>> open_image(const EncodedImage& image, const Kernels& kernels) {
  auto decoder = TRY(open_by_signature(image, kernels));
  TRY(check_pixel_limit(decoder->size()));
  return decoder;
}

std::unique_ptr<Decoder> upright(std::unique_ptr<Decoder> decoder) {
  const Orientation orientation = decoder->orientation();
  if (orientation == Orientation{}) return decoder;
  return std::make_unique<TurningDecoder>(std::move(decoder), orientation);
}

Result<std::string> index_image(std::string_view bytes) {
  thread_local Pixels library_buffer;
  thread_local Pixels indexed_buffer;
  const PixelView expected = TRY(decode_whole({bytes}, library_buffer));
  const auto header = read_common_jpeg_header(bytes);
  std::string entry_points = header ? EntryPoints::find(*header) : "";
  if (entry_points.empty()) return entry_points;

  // This one comparison settles every oddity, such as a file that is coded as RGB.
  const auto indexed = decode_whole({bytes, entry_points}, indexed_buffer);
  if (!indexed || !have_same_colours(*indexed, expected)) entry_points.clear();
  return entry_points;
}

}  // namespace tuppence
