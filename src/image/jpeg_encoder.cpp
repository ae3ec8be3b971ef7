#include "image/jpeg_encoder.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <jpeglib.h>

namespace tuppence {
namespace {

/// From here up, halving the colour would lose more than the rounding of coefficients does.
constexpr int kQualityOfFullColour = 90;

bool is_grey(const Planes& picture) {
  const std::uint8_t* red = picture.row(0, 0);
  const std::size_t count = picture.whole.area();
  return std::equal(red, red + count, picture.row(1, 0)) &&
         std::equal(red, red + count, picture.row(2, 0));
}

class JpegEncoder {
 public:
  explicit JpegEncoder(const Planes& picture)
      : picture_(picture),
        channels_(is_grey(picture) ? 1 : kChannels),
        row_(static_cast<std::size_t>(picture.whole.width) * channels_) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = give_up;
  }

  JpegEncoder(const JpegEncoder&) = delete;
  JpegEncoder& operator=(const JpegEncoder&) = delete;

  ~JpegEncoder() {
    // The buffer moves as it grows, and this is what brings `bytes_` up to date after a failure.
    if (jpeg_.dest != nullptr) jpeg_.dest->term_destination(&jpeg_);
    jpeg_destroy_compress(&jpeg_);
    std::free(bytes_);
  }

  /// The library reports an error by a longjmp, so the steps must own nothing.
  Result<std::string> encode(int quality, std::string_view comment) {
    if (setjmp(escape_) != 0) return failure("there is not enough memory to write a JPEG");
    set_up(quality);
    jpeg_start_compress(&jpeg_, TRUE);
    jpeg_write_marker(&jpeg_, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()),
                      comment.size());
    for (int y = 0; y < picture_.whole.height; ++y) write_row(y);
    jpeg_finish_compress(&jpeg_);
    return std::string(reinterpret_cast<const char*>(bytes_), length_);
  }

 private:
  void set_up(int quality) {
    jpeg_create_compress(&jpeg_);
    jpeg_mem_dest(&jpeg_, &bytes_, &length_);
    jpeg_.image_width = picture_.whole.width;
    jpeg_.image_height = picture_.whole.height;
    jpeg_.input_components = channels_;
    jpeg_.in_color_space = channels_ == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, quality, /*force_baseline=*/TRUE);
    if (quality >= kQualityOfFullColour) {
      jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    }
  }

  void write_row(int y) {
    for (int channel = 0; channel < channels_; ++channel) {
      const std::uint8_t* plane = picture_.row(channel, y);
      for (int x = 0; x < picture_.whole.width; ++x) row_[x * channels_ + channel] = plane[x];
    }
    JSAMPROW row = row_.data();
    jpeg_write_scanlines(&jpeg_, &row, 1);
  }

  static void give_up(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegEncoder*>(jpeg->client_data)->escape_, 1);
  }

  Planes picture_;
  int channels_;
  std::vector<std::uint8_t> row_;
  unsigned char* bytes_ = nullptr;
  unsigned long length_ = 0;
  jpeg_compress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

}  // namespace

Result<std::string> encode_jpeg(const Planes& picture, int quality, std::string_view comment) {
  return JpegEncoder(picture).encode(quality, comment);
}

}  // namespace tuppence
