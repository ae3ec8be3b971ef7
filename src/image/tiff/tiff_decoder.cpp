#include "image/tiff/tiff_decoder.h"

#include <algorithm>
#include <array>
#include <climits>
#include <vector>

#include "image/alpha.h"
#include "image/tiff/tiff_file.h"

namespace tuppence {
namespace {

Error unsupported(std::string_view what) { return bad_input("unsupported TIFF ({})", what); }

class TiffDecoder final : public Decoder {
 public:
  explicit TiffDecoder(std::string_view bytes) : file_(bytes) {}

  Result<> read_header() {
    TRY(file_.open());
    TRY(check_pixel_limit(size()));
    TRY(check_coding());
    TRY(check_decoded_length());
    return take_alpha();
  }

  [[nodiscard]] Size size() const override {
    return {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)};
  }

  [[nodiscard]] Orientation orientation() const override {
    return Orientation::numbered(short_tag(TIFFTAG_ORIENTATION));
  }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    buffer.reset(size());
    std::array<char, 1024> refusal{};  // The library takes this length for granted.
    TIFFRGBAImage image{};
    if (TIFFRGBAImageBegin(&image, file_.handle(), /*stop on errors*/ 1, refusal.data()) == 0) {
      return unsupported(refusal.data());
    }
    image.req_orientation = image.orientation;  // It can mirror, but not transpose.
    const int succeeded = TIFFRGBAImageGet(&image, reinterpret_cast<std::uint32_t*>(buffer.row(0)),
                                           image.width, image.height);
    TIFFRGBAImageEnd(&image);
    TRY(file_.outcome(succeeded != 0));

    if (alpha_ == EXTRASAMPLE_UNASSALPHA) lay_over_white(buffer);
    if (alpha_ == EXTRASAMPLE_ASSOCALPHA) lay_premultiplied_over_white(buffer);
    return buffer.view().crop(part);
  }

 private:
  [[nodiscard]] std::uint16_t short_tag(std::uint32_t number) const {
    return file_.tag<std::uint16_t>(number);
  }

  [[nodiscard]] int side(std::uint32_t number) const {
    return static_cast<int>(std::min<std::uint32_t>(file_.tag<std::uint32_t>(number), INT_MAX));
  }

  [[nodiscard]] Result<> check_coding() const {
    switch (short_tag(TIFFTAG_COMPRESSION)) {
      case COMPRESSION_JBIG: return unsupported("JBIG compression");
      case COMPRESSION_LERC: return unsupported("LERC compression");
      case COMPRESSION_WEBP: return unsupported("WebP compression");
      default: break;
    }
    const std::uint16_t format = short_tag(TIFFTAG_SAMPLEFORMAT);
    if (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID) {
      return unsupported("its samples are signed or floating-point numbers");
    }
    return {};
  }

  /// The library fills a whole strip or tile with zeros before it finds that the data is missing,
  /// and the pixel limit does not bound tiles or the number of channels.
  [[nodiscard]] Result<> check_decoded_length() const {
    constexpr double kBestCompression = 32'768;  // Zstandard's, of a picture of one colour.
    constexpr double kMostBytes = 8.0 * kMostPixels;
    TIFF* tiff = file_.handle();
    const double length = TIFFIsTiled(tiff) != 0
                              ? static_cast<double>(TIFFTileSize64(tiff)) * TIFFNumberOfTiles(tiff)
                              : static_cast<double>(TIFFVStripSize64(tiff, size().height));
    if (length > kBestCompression * static_cast<double>(file_.length())) {
      return bad_input("damaged TIFF (its header claims more pixels than the file can hold)");
    }
    if (length > kMostBytes) return unsupported("its samples take over 2 GB");
    return {};
  }

  /// The library multiplies colours by their alpha in some layouts and not in others. Told that it
  /// has been done, it hands over the samples as they are in all of them.
  Result<> take_alpha() {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(file_.handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (count == 0 || kinds[0] == EXTRASAMPLE_UNSPECIFIED) return {};
    alpha_ = kinds[0];

    const std::uint16_t colours = short_tag(TIFFTAG_PHOTOMETRIC);
    const bool is_plain_grey =
        colours <= PHOTOMETRIC_MINISBLACK && short_tag(TIFFTAG_BITSPERSAMPLE) == 8 && count == 1;
    if (colours != PHOTOMETRIC_RGB && !is_plain_grey) {
      return unsupported("it has alpha, and is neither RGB nor 8-bit grey");
    }
    const std::vector<std::uint16_t> premultiplied(count, EXTRASAMPLE_ASSOCALPHA);
    return file_.outcome(
        TIFFSetField(file_.handle(), TIFFTAG_EXTRASAMPLES, count, premultiplied.data()) != 0);
  }

  TiffFile file_;
  std::uint16_t alpha_ = EXTRASAMPLE_UNSPECIFIED;
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_tiff(std::string_view bytes) {
  auto decoder = std::make_unique<TiffDecoder>(bytes);
  TRY(decoder->read_header());
  return decoder;
}

}  // namespace tuppence
