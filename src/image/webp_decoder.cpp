#include "image/webp_decoder.h"

#include <algorithm>
#include <utility>

#include <webp/decode.h>
#include <webp/demux.h>

#include "image/alpha.h"
#include "image/exif.h"
#include "image/fields.h"

namespace tuppence {
namespace {

using Chunks = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

class WebpDecoder final : public Decoder {
 public:
  WebpDecoder(Chunks chunks, const WebPIterator& frame)
      : chunks_(std::move(chunks)), frame_(frame) {}

  [[nodiscard]] Size size() const override {
    return {static_cast<int>(WebPDemuxGetI(chunks_.get(), WEBP_FF_CANVAS_WIDTH)),
            static_cast<int>(WebPDemuxGetI(chunks_.get(), WEBP_FF_CANVAS_HEIGHT))};
  }

  [[nodiscard]] Orientation orientation() const override {
    WebPChunkIterator exif{};
    if (WebPDemuxGetChunk(chunks_.get(), "EXIF", 1, &exif) == 0) return {};
    return orientation_in_exif({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
  }

  /// Decodes all of it: the library's crops differ from the whole picture at their edges.
  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    buffer.reset(size());
    std::uint8_t* end = buffer.row(size().height);
    const bool fills_canvas = Size{frame_.width, frame_.height} == size();
    if (!fills_canvas) std::fill(buffer.row(0), end, 0xFF);

    std::uint8_t* corner = buffer.row(frame_.y_offset) + frame_.x_offset * kPixelBytes;
    if (WebPDecodeRGBAInto(frame_.fragment.bytes, frame_.fragment.size, corner, end - corner,
                           static_cast<int>(buffer.view().stride)) == nullptr) {
      return bad_input("damaged WebP (its pixels cannot be decoded)");
    }
    lay_over_white(buffer);
    return buffer.view().crop(part);
  }

 private:
  Chunks chunks_;
  WebPIterator frame_;  ///< The library has checked that it lies within the canvas.
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_webp(std::string_view bytes) {
  Fields riff(bytes, std::endian::little);
  riff.bytes(4);
  riff.bytes(riff.number<std::size_t>(4));
  if (!riff.is_sound()) return bad_input("damaged WebP (the file is cut short)");

  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  Chunks chunks(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  if (!chunks || WebPDemuxGetFrame(chunks.get(), 1, &frame) == 0) {
    return bad_input("damaged WebP (its header is not valid)");
  }
  return std::make_unique<WebpDecoder>(std::move(chunks), frame);
}

}  // namespace tuppence
