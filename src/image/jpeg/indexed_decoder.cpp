#include "image/jpeg/indexed_decoder.h"

#include <algorithm>
#include <utility>

#include "image/exif.h"
#include "image/jpeg/entry_points.h"

namespace tuppence {
namespace {

/// The samples of one channel under some MCUs, addressed by their place in the whole channel.
class Plane {
 public:
  void reset(const Rect& mcus, Size blocks) {
    left_ = mcus.x * blocks.width * kBlockSide;
    top_ = mcus.y * blocks.height * kBlockSide;
    stride_ = mcus.width * blocks.width * kBlockSide + 2 * kKernelSlack;
    bytes_.resize(
        std::max<std::size_t>(bytes_.size(), stride_ * mcus.height * blocks.height * kBlockSide));
  }

  [[nodiscard]] int left() const { return left_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  std::uint8_t* at(int x, int y) {
    return &bytes_[(y - top_) * stride_ + kKernelSlack + x - left_];
  }

 private:
  std::vector<std::uint8_t> bytes_;
  int left_ = 0;
  int top_ = 0;
  std::ptrdiff_t stride_ = 0;
};

struct Workspace {
  ScanReader reader;
  std::array<Plane, kChannels> planes;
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
    thread_local Workspace work;
    TRY(decode_planes(mcus_under(part), work));

    buffer.reset(part.size());
    for (auto& row : work.full_rows) row.assign(part.width + 2 * kKernelSlack, kGreyChroma);
    for (int y = part.y; y < part.bottom(); ++y) {
      const YccRow row{work.planes[0].at(part.x, y), chroma_row(1, part, y, work),
                       chroma_row(2, part, y, work)};
      kernels_.ycc_to_rgb(row, part.width, buffer.row(y - part.y));
    }
    return buffer.view();
  }

 private:
  static constexpr std::uint8_t kGreyChroma = 128;

  /// How many pixels share a chroma sample.
  [[nodiscard]] Size chroma_scale() const { return header_.channels.front().blocks; }

  /// From an entry point on. A pixel at the edge of its MCU blends in chroma from the next one.
  [[nodiscard]] Rect mcus_under(const Rect& part) const {
    const int across = chroma_scale().width - 1;
    const int down = chroma_scale().height - 1;
    const Rect needed = Rect::all_of(size()).overlap(
        {part.x - across, part.y - down, part.width + 2 * across, part.height + 2 * down});
    const Size mcu = header_.mcu_size();
    const int left = entry_points_.column_before(needed.x / mcu.width);
    const int top = needed.y / mcu.height;
    return {left, top, (needed.right() - 1) / mcu.width + 1 - left,
            (needed.bottom() - 1) / mcu.height + 1 - top};
  }

  Result<> decode_planes(const Rect& mcus, Workspace& work) const {
    TRY(work.reader.open(header_, entry_points_.end_of(mcus.bottom() - 1)));
    const int channels = static_cast<int>(header_.channels.size());
    for (int i = 0; i < channels; ++i) work.planes[i].reset(mcus, header_.channels[i].blocks);

    for (int row = mcus.y; row < mcus.bottom(); ++row) {
      ScanPlace place = entry_points_.at(row, mcus.x);
      TRY(work.reader.read(place, row * header_.mcus().width + mcus.x, mcus.width));
      for (int i = 0; i < channels; ++i) transform_blocks(i, row, mcus.width, work);
    }
    return {};
  }

  void transform_blocks(int channel, int mcu_row, int mcu_count, Workspace& work) const {
    const JpegChannel& layout = header_.channels[channel];
    Plane& plane = work.planes[channel];
    const int width = mcu_count * layout.blocks.width * kBlockSide;
    for (int row = 0; row < layout.blocks.height; ++row) {
      BlockGroup* group = work.reader.blocks(channel, row);
      std::uint8_t* out =
          plane.at(plane.left(), (mcu_row * layout.blocks.height + row) * kBlockSide);
      for (int x = 0; x < width; x += kGroupWidth) {
        kernels_.inverse_dct(*group++, layout.quantization, out + x, plane.stride());
      }
    }
  }

  /// A sample for each pixel of row `y` of the part.
  const std::uint8_t* chroma_row(int channel, const Rect& part, int y, Workspace& work) const {
    std::uint8_t* full = work.full_rows[channel].data();
    Plane& plane = work.planes[channel];
    if (header_.channels.size() == 1) return full;
    if (chroma_scale().width == 1) return plane.at(part.x, y);

    // Beyond the picture, the sample at its edge is repeated.
    const int last_column = (size().width - 1) / 2;
    const int first = part.x / 2;
    const int last = (part.right() - 1) / 2;
    const auto with_edges = [&](int row) {
      if (first == 0) *plane.at(-1, row) = *plane.at(0, row);
      if (last == last_column) *plane.at(last + 1, row) = *plane.at(last, row);
      return plane.at(first, row);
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
