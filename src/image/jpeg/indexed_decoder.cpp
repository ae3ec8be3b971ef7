#include "image/jpeg/indexed_decoder.h"

#include <algorithm>
#include <utility>

#include "image/exif.h"
#include "image/jpeg/channel_decoder.h"

namespace tuppence {
namespace {

struct Workspace {
  ChannelDecoder channels;
  std::array<std::vector<std::uint8_t>, kChannels> full_rows;
};

class IndexedDecoder final : public Decoder {
 public:
  IndexedDecoder(std::string_view bytes, JpegHeader header, EntryPoints entry_points,
                 const Kernels& kernels)
      : bytes_(bytes), header_(std::move(header)), entry_points_(entry_points), kernels_(kernels) {}

  [[nodiscard]] Size size() const override { return header_.size; }
  [[nodiscard]] Orientation orientation() const override { return orientation_of_jpeg(bytes_); }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    buffer.reset(part.size());
    Strips strips([&](int top, const Planes& strip) {
      for (int y = 0; y < strip.whole.height; ++y) {
        kernels_.interleave(strip.rows(y), part.width, buffer.row(top + y));
      }
    });
    TRY(decode_strips(part, strips, kernels_));
    return buffer.view();
  }

  Result<> decode_strips(const Rect& part, Strips& strips, const Kernels& kernels) override {
    thread_local const auto work = std::make_unique<Workspace>();
    TRY(work->channels.decode(header_, entry_points_, mcus_under(part), kernels));

    for (auto& row : work->full_rows) row.assign(part.width + 2 * kKernelSlack, kGreyChroma);
    strips.fill(part.size(), [&](int row, const RgbRow& out) {
      const int y = part.y + row;
      kernels.ycc_to_rgb({work->channels.at(0, part.x, y), chroma_row(1, part, y, *work),
                          chroma_row(2, part, y, *work)},
                         part.width, out);
    });
    return {};
  }

 private:
  static constexpr std::uint8_t kGreyChroma = 128;

  /// How many pixels share a chroma sample.
  [[nodiscard]] Size chroma_scale() const { return header_.channels.front().blocks; }

  /// A pixel at the edge of its MCU blends in chroma from the next one.
  [[nodiscard]] Rect mcus_under(const Rect& part) const {
    const int across = chroma_scale().width - 1;
    const int down = chroma_scale().height - 1;
    const Rect needed = Rect::all_of(size()).overlap(
        {part.x - across, part.y - down, part.width + 2 * across, part.height + 2 * down});
    const Size mcu = header_.mcu_size();
    const int left = needed.x / mcu.width;
    const int top = needed.y / mcu.height;
    return {left, top, divide_up(needed.right(), mcu.width) - left,
            divide_up(needed.bottom(), mcu.height) - top};
  }

  /// A sample for each pixel of row `y` of the part.
  const std::uint8_t* chroma_row(int channel, const Rect& part, int y, Workspace& work) const {
    std::uint8_t* full = work.full_rows[channel].data();
    if (header_.channels.size() == 1) return full;
    if (chroma_scale().width == 1) return work.channels.at(channel, part.x, y);

    // Beyond the picture, the sample at its edge is repeated.
    const int last_column = (size().width - 1) / 2;
    const int first = part.x / 2;
    const int last = (part.right() - 1) / 2;
    const auto with_edges = [&](int row) {
      if (first == 0) *work.channels.at(channel, -1, row) = *work.channels.at(channel, 0, row);
      if (last == last_column)
        *work.channels.at(channel, last + 1, row) = *work.channels.at(channel, last, row);
      return work.channels.at(channel, first, row);
    };
    const bool is_half_height = chroma_scale().height == 2;
    const int nearer = is_half_height ? y / 2 : y;
    const int farther =
        is_half_height ? std::clamp(nearer + (y % 2 == 0 ? -1 : 1), 0, (size().height - 1) / 2) : y;
    kernels_.upsample({with_edges(nearer), with_edges(farther)}, is_half_height, last - first + 1,
                      full);
    return full + part.x % 2;
  }

  std::string_view bytes_;
  JpegHeader header_;
  EntryPoints entry_points_;
  Kernels kernels_;
};

}  // namespace

std::unique_ptr<Decoder> open_indexed_jpeg(const EncodedImage& image, const Kernels& kernels) {
  auto header = read_common_jpeg_header(image.bytes);
  const auto entry_points = header ? EntryPoints::read(image.entry_points, *header) : std::nullopt;
  if (!entry_points) return nullptr;
  return std::make_unique<IndexedDecoder>(image.bytes, *std::move(header), *entry_points, kernels);
}

}  // namespace tuppence
