#include "image/image_testing.h"

#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

#include "image/decoder.h"

namespace tuppence {

Pixels make_pixels(Size size, std::uint64_t seed, int noise) {
  Pixels pixels;
  pixels.reset(size);
  Random random{seed};
  for (int y = 0; y < size.height; ++y) {
    for (int i = 0; i < size.width * kPixelBytes; ++i)
      pixels.row(y)[i] = i + 3 * y + random.below(noise);
  }
  return pixels;
}

std::string make_jpeg(Size size, std::uint64_t seed, const JpegStyle& style) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
  jpeg_mem_dest(&jpeg, &bytes, &length);

  jpeg.image_width = size.width;
  jpeg.image_height = size.height;
  jpeg.input_components = kPixelBytes;
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, style.quality, TRUE);
  if (style.grey) jpeg_set_colorspace(&jpeg, JCS_GRAYSCALE);
  if (style.coded_as_rgb) jpeg_set_colorspace(&jpeg, JCS_RGB);
  jpeg.optimize_coding = static_cast<boolean>(seed % 2);
  jpeg.comp_info[0].h_samp_factor = style.chroma_across;
  jpeg.comp_info[0].v_samp_factor = style.chroma_down;
  jpeg.restart_interval = style.restart_interval;
  if (style.progressive) jpeg_simple_progression(&jpeg);

  jpeg_start_compress(&jpeg, TRUE);
  Pixels pixels = make_pixels(size, seed, style.noise);
  for (int y = 0; y < size.height; ++y) {
    JSAMPROW row = pixels.row(y);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);

  std::string encoded(reinterpret_cast<char*>(bytes), length);
  std::free(bytes);
  return encoded;
}

JpegStyle random_common_style(Random& random) {
  constexpr std::array<Size, 3> kSubsamplings{{{1, 1}, {2, 1}, {2, 2}}};
  const auto [across, down] = kSubsamplings[random.below(3)];
  return {.chroma_across = across,
          .chroma_down = down,
          .restart_interval = random.below(2) * random.below(9),
          .quality = 90 + random.below(11),
          .grey = random.below(6) == 0};
}

Rect random_part(Size size, Random& random) {
  const int x = random.below(size.width);
  const int y = random.below(size.height);
  return {x, y, 1 + random.below(size.width - x), 1 + random.below(size.height - y)};
}

Axis random_axis(int length, Random& random) {
  const Rect source = random_part({length, 1}, random);
  const int scaled = 1 + random.below(150);
  const Rect window = random.below(2) == 0 ? random_part({scaled, 1}, random) : Rect{0, 0, scaled};
  return {source.x,
          source.width,
          scaled,
          window.x,
          window.width,
          random.below(2) == 0,
          static_cast<Filter>(random.below(3))};
}

PackedImage::PackedImage(std::string file)
    : bytes(std::move(file)), entry_points(index_image(bytes).value()) {}

std::vector<std::uint8_t> rgb_of(const PixelView& view) {
  std::vector<std::uint8_t> rgb;
  for (int y = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x) {
      const std::uint8_t* pixel = view.row(y) + x * kPixelBytes;
      rgb.insert(rgb.end(), pixel, pixel + kChannels);
    }
  }
  return rgb;
}

}  // namespace tuppence
