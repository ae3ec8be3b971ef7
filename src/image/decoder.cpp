#include "image/decoder.h"

#include "image/jpeg/entry_points.h"
#include "image/jpeg/indexed_decoder.h"
#include "image/jpeg/library_decoder.h"
#include "image/png_decoder.h"

namespace tuppence {
namespace {

Result<std::unique_ptr<Decoder>> open_by_signature(const EncodedImage& image,
                                                   const Kernels& kernels) {
  if (image.bytes.empty()) return bad_input("the file is empty");
  if (!image.entry_points.empty()) {
    if (auto decoder = open_indexed_jpeg(image, kernels)) return decoder;
  }
  if (image.bytes.starts_with("\xFF\xD8\xFF")) return open_jpeg(image.bytes);
  if (image.bytes.starts_with("\x89PNG")) return open_png(image.bytes);
  return bad_input("not a JPEG or PNG picture");
}

Result<PixelView> decode_whole(const EncodedImage& image, Pixels& buffer) {
  const auto decoder = TRY(open_image(image));
  return decoder->decode(Rect::all_of(decoder->size()), buffer);
}

}  // namespace

Result<std::unique_ptr<Decoder>> open_image(const EncodedImage& image, const Kernels& kernels) {
  auto decoder = TRY(open_by_signature(image, kernels));
  TRY(check_pixel_limit(decoder->size()));
  return decoder;
}

Result<EncodedImage> index_image(std::string bytes) {
  thread_local Pixels library_buffer;
  thread_local Pixels indexed_buffer;
  EncodedImage image{.bytes = std::move(bytes)};
  const PixelView expected = TRY(decode_whole(image, library_buffer));
  if (const auto header = read_common_jpeg_header(image.bytes)) {
    image.entry_points = EntryPoints::find(*header);
  }
  if (image.entry_points.empty()) return image;

  // This one comparison settles every oddity, such as a file that is coded as RGB.
  const auto indexed = decode_whole(image, indexed_buffer);
  if (!indexed || !have_same_colours(*indexed, expected)) image.entry_points.clear();
  return image;
}

}  // namespace tuppence
