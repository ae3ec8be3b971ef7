#include "image/jpeg/library_decoder.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
// The message numbers depend on the build options that jpeglib.h defines.
#include <jerror.h>

#include "base/text.h"
#include "image/exif.h"

namespace tuppence {
namespace {

/// Each scan is a pass over the whole picture, and can take a few bytes. Encoders write about ten.
constexpr int kMostScans = 100;

/// Adobe's files store each ink inverted. Like Pillow, this takes it that the others do too.
void cmyk_to_rgb(std::uint8_t* pixel, std::size_t count) {
  for (; count > 0; --count, pixel += kPixelBytes) {
    for (int channel = 0; channel < kChannels; ++channel) {
      pixel[channel] = (pixel[channel] * pixel[3] + 127) / 255;
    }
  }
}

class JpegDecoder final : public Decoder {
 public:
  explicit JpegDecoder(std::string_view bytes) : bytes_(bytes) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = give_up_on_damage;
    progress_.progress_monitor = give_up_on_endless_scans;
  }

  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() override { jpeg_destroy_decompress(&jpeg_); }

  Result<> read_header() {
    return guarded([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_.progress = &progress_;
      jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
      jpeg_read_header(&jpeg_, TRUE);
    });
  }

  [[nodiscard]] Size size() const override {
    return {static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)};
  }

  [[nodiscard]] Orientation orientation() const override { return orientation_of_jpeg(bytes_); }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    const bool has_inks = jpeg_.out_color_space == JCS_CMYK;
    if (!has_inks) jpeg_.out_color_space = JCS_EXT_RGBX;

    // Upsampling blends each chroma sample with its neighbours, so these are decoded as well. It
    // does not blend at all in a strip under three samples wide, hence a margin of that many.
    const int margin = jpeg_.max_h_samp_factor > 1 ? 3 * jpeg_.max_h_samp_factor : 0;
    JDIMENSION left = std::max(0, part.x - margin);
    JDIMENSION width = std::min(size().width, part.right() + margin) - left;
    TRY(guarded([&] {
      jpeg_start_decompress(&jpeg_);
      jpeg_crop_scanline(&jpeg_, &left, &width);  // Widens the strip to begin with a block.
    }));

    buffer.reset({static_cast<int>(width), part.height});
    TRY(guarded([&] { read_rows(part, buffer); }));
    if (has_inks) cmyk_to_rgb(buffer.row(0), buffer.view().size.area());
    return buffer.view().crop(part.moved_by(-static_cast<int>(left), -part.y));
  }

 private:
  void read_rows(const Rect& part, Pixels& buffer) {
    if (part.y > 0) jpeg_skip_scanlines(&jpeg_, part.y);
    std::array<JSAMPROW, 16> rows{};
    for (int done = 0; done < part.height;) {
      const int wanted = std::min<int>(rows.size(), part.height - done);
      for (int i = 0; i < wanted; ++i) rows[i] = buffer.row(done + i);
      done += static_cast<int>(jpeg_read_scanlines(&jpeg_, rows.data(), wanted));
    }
  }

  /// The library reports an error by a longjmp out of `calls`, which must own nothing.
  template <class Calls>
  Result<> guarded(const Calls& calls) {
    if (setjmp(escape_) == 0) {
      calls();
      return {};
    }
    if (jpeg_.input_scan_number > kMostScans) {
      return bad_input("unsupported JPEG (it has over {} scans)", kMostScans);
    }
    const bool is_rare_kind =
        contains(std::array{JERR_BAD_PRECISION, JERR_SOF_UNSUPPORTED, JERR_FRACT_SAMPLE_NOTIMPL},
                 errors_.msg_code);
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
    return bad_input("{} JPEG ({})", is_rare_kind ? "unsupported" : "damaged", message.data());
  }

  static void give_up(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegDecoder*>(jpeg->client_data)->escape_, 1);
  }

  /// The library takes these for warnings and paints the rest grey. Its other warnings, about
  /// stray bytes and odd markers, are common in sound pictures.
  static void give_up_on_damage(j_common_ptr jpeg, int /*level*/) {
    switch (jpeg->err->msg_code) {
      case JWRN_JPEG_EOF:
      case JWRN_HIT_MARKER:
      case JWRN_HUFF_BAD_CODE:
      case JWRN_MUST_RESYNC: give_up(jpeg); break;
      default: break;
    }
  }

  static void give_up_on_endless_scans(j_common_ptr jpeg) {
    if (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > kMostScans) give_up(jpeg);
  }

  std::string_view bytes_;
  jpeg_decompress_struct jpeg_{};
  jpeg_progress_mgr progress_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_jpeg(std::string_view bytes) {
  auto decoder = std::make_unique<JpegDecoder>(bytes);
  TRY(decoder->read_header());
  return decoder;
}

}  // namespace tuppence
