#include "image/decoder.h"

#include "image/jpeg_decoder.h"
#include "image/png_decoder.h"

namespace tuppence {
namespace {

Result<std::unique_ptr<Decoder>> open_by_signature(std::string_view bytes) {
  if (bytes.empty()) return bad_input("the file is empty");
  if (bytes.starts_with("\xFF\xD8\xFF")) return open_jpeg(bytes);
  if (bytes.starts_with("\x89PNG")) return open_png(bytes);
  return bad_input("not a JPEG or PNG picture");
}

}  // namespace

Result<std::unique_ptr<Decoder>> open_image(std::string_view bytes) {
  auto decoder = TRY(open_by_signature(bytes));
  TRY(check_pixel_limit(decoder->size()));
  return decoder;
}

Result<> check_image(std::string_view bytes, Pixels& buffer) {
  const auto decoder = TRY(open_image(bytes));
  TRY(decoder->decode(Rect::all_of(decoder->size()), buffer));
  return {};
}

}  // namespace tuppence
