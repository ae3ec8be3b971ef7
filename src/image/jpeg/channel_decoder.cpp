#include "image/jpeg/channel_decoder.h"

#include <algorithm>

namespace tuppence {

Result<> ChannelDecoder::decode(const JpegHeader& header, const EntryPoints& entry_points,
                                const Rect& mcus, const Kernels& kernels) {
  TRY(reader_.open(header, kernels));
  const int channels = static_cast<int>(header.channels.size());
  for (int i = 0; i < channels; ++i) {
    const int across = header.channels[i].blocks.width * kBlockSide;
    const int down = header.channels[i].blocks.height * kBlockSide;
    auto& [bytes, area, stride] = planes_[i];
    area = {mcus.x * across, mcus.y * down, mcus.width * across, mcus.height * down};
    stride = area.width + 2 * kKernelSlack;
    bytes.resize(std::max<std::size_t>(bytes.size(), stride * area.height));
  }

  // A lane takes a row of MCUs, in pieces. The odd piece is the first, so the others fill groups.
  std::array<Piece, Lanes::kCount> pieces;
  const auto ask = [&](int lane) {
    Piece& piece = pieces[lane];
    piece.begin = piece.end;
    piece.end += reader_.ask(lane, (mcus.right() - piece.begin - 1) % reader_.most_mcus() + 1);
  };
  int next_row = mcus.y;
  const auto begin_row = [&](int lane) {
    const int row = next_row++;
    const int column = entry_points.column_before(mcus.x);
    reader_.seek(lane, row * header.mcus().width + column, entry_points.at(row, column),
                 entry_points.bit_after(row, mcus.right() - 1));
    pieces[lane] = {.row = row, .end = column};
    ask(lane);
  };

  int lanes = std::min(Lanes::kCount, mcus.height);
  for (int lane = 0; lane < lanes; ++lane) begin_row(lane);
  while (lanes > 0) {
    const int lane = TRY(reader_.read(lanes));
    for (int i = 0; i < channels; ++i) {
      const JpegChannel& channel = header.channels[i];
      transform(lane, i, pieces[lane], channel.blocks, channel.quantization, kernels);
    }
    if (pieces[lane].end < mcus.right()) {
      ask(lane);
    } else if (next_row < mcus.bottom()) {
      begin_row(lane);
    } else if (--lanes != lane) {
      reader_.move(lanes, lane);
      pieces[lane] = pieces[lanes];
    }
  }
  return {};
}

void ChannelDecoder::transform(int lane, int channel, const Piece& piece, Size blocks,
                               const QuantizationTable& table, const Kernels& kernels) {
  const Plane& plane = planes_[channel];
  const int mcu_width = blocks.width * kBlockSide;
  const int left = piece.begin * mcu_width;
  const int right = piece.end * mcu_width;
  for (int row = 0; row < blocks.height; ++row) {
    const int y = (piece.row * blocks.height + row) * kBlockSide;
    std::int16_t* group =
        reader_.blocks(lane, channel, row) + reader_.most_mcus() * blocks.width * kBlockArea;
    for (int end = right; end > left; end -= kGroupWidth) {
      group -= kGroupArea;
      const int x = end - kGroupWidth;
      if (end <= plane.area.x) {  // Read only to get from an entry point to the crop.
        std::fill_n(group, kGroupArea, 0);
      } else if (x >= left || left <= plane.area.x) {
        kernels.inverse_dct(group, table, at(channel, x, y), plane.stride);
      } else {  // A restart has cut the group, and its left must not cover the piece before.
        std::array<std::uint8_t, kGroupArea> samples;
        kernels.inverse_dct(group, table, samples.data(), kGroupWidth);
        for (int i = 0; i < kBlockSide; ++i) {
          std::copy_n(&samples[i * kGroupWidth + left - x], end - left, at(channel, left, y + i));
        }
      }
    }
  }
}

}  // namespace tuppence
