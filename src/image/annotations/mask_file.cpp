#include "image/annotations/mask_file.h"

#include "image/picture_format.h"
#include "image/png_file.h"
#include "image/tiff/tiff_file.h"

namespace tuppence {
namespace {

Error no_mask(std::string_view what) {
  return bad_input("{} cannot be a mask", what)
      .with_remedy("Store it as a grey or palette PNG, or as an array of whole numbers.");
}

Mask blank_mask(Size size, int bits, std::string& buffer) {
  const std::size_t value_bytes = (bits + 7) / 8;
  buffer.resize(size.area() * value_bytes);
  return {.values = buffer, .value_bytes = value_bytes, .size = size};
}

Result<Mask> decode_png(std::string_view bytes, Size picture, std::string& buffer) {
  PngFile file(bytes);
  TRY(file.read_header());
  if (png_get_channels(file.handle(), file.info()) != 1) {
    return no_mask("a PNG with colour or alpha channels");
  }
  TRY(check_mask_size(file.size(), picture));

  const Mask mask = blank_mask(picture, png_get_bit_depth(file.handle(), file.info()), buffer);
  const auto keep_values = [](png_structp png) {
    png_set_packing(png);
    png_set_swap(png);
  };
  TRY(file.read_rows(keep_values, picture.height, reinterpret_cast<std::uint8_t*>(buffer.data()),
                     std::ssize(buffer) / picture.height));
  return mask;
}

Result<Mask> decode_tiff(std::string_view bytes, Size picture, std::string& buffer) {
  TiffFile file(bytes);
  TRY(file.open());
  const int bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  if (file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 || (bits != 8 && bits != 16) ||
      file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT) {
    return no_mask("a TIFF with other than one channel of 8 or 16 unsigned bits");
  }
  if (TIFFIsTiled(file.handle()) != 0) return no_mask("a tiled TIFF");
  TRY(check_mask_size({static_cast<int>(file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
                       static_cast<int>(file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH))},
                      picture));

  const Mask mask = blank_mask(picture, bits, buffer);
  const std::size_t stride = picture.width * mask.value_bytes;
  for (int y = 0; y < picture.height; ++y) {
    TRY(file.outcome(TIFFReadScanline(file.handle(), &buffer[y * stride], y, 0) > 0));
  }
  return mask;
}

}  // namespace

Result<Mask> decode_mask(std::string_view file, Size picture, std::string& buffer) {
  const PictureFormat format = TRY(picture_format(file));
  if (format == PictureFormat::kPng) return decode_png(file, picture, buffer);
  if (format == PictureFormat::kTiff) return decode_tiff(file, picture, buffer);
  return no_mask(fmt::format("a .{} file", picture_extension(file).value_or("")));
}

}  // namespace tuppence
