#include "image/jpeg/lane_route.h"

#include <algorithm>

namespace tuppence {
namespace {

/// A table's place in Lanes::shortcuts.
struct Table {
  int begin = 0;
  int size = 0;

  [[nodiscard]] constexpr Table followed_by(int bits) const {
    return {((begin + size) | Lanes::kShiftMask) + 1 + (64 - bits), 1 << bits};
  }

  template <class T>
  [[nodiscard]] std::span<T> in(std::array<T, Lanes::kShortcuts>& all) const {
    return std::span(all).subspan(begin, size);
  }
};

struct Tables {
  Table dc;
  Table detour;
  Table ac;
  Table last;  ///< For the last coefficient of a block, which must not be paired with what follows.
};

/// Wider tables pair more, but take longer to fill and crowd the first-level cache.
constexpr int kWideBits = 11;
constexpr int kNarrowBits = 9;
constexpr int kDetourBits = 16 - Detour::kOnes + 1;  // The rest of the longest code, and a sign.

constexpr Table kEmptyTable = Table{}.followed_by(1);

constexpr auto kTables = [] {
  std::array<Tables, kChannels> all;
  for (Table before = kEmptyTable; Tables & tables : all) {
    tables.dc = before.followed_by(kNarrowBits);
    tables.detour = tables.dc.followed_by(kDetourBits);
    tables.ac = tables.detour.followed_by(kWideBits);
    before = tables.last = tables.ac.followed_by(kNarrowBits);
  }
  return all;
}();
static_assert(kTables.back().last.begin + kTables.back().last.size <= Lanes::kShortcuts);

/// `start` is the block's first step, and `group` where the group that has it begins.
void lay_block(Lanes& lanes, int start, const Tables& tables, int group, int block) {
  const auto turn = [&](int step, const Table& table, int from) {
    lanes.route[step] = {static_cast<std::uint16_t>(table.begin), static_cast<std::uint16_t>(from)};
  };
  turn(start, tables.dc, start);
  for (int read = 1; read <= kBlockArea; ++read) {
    turn(start + read, read < kBlockArea - 1 ? tables.ac : tables.last, start + read);
    lanes.places[start + read] = group + place_in_group(block, kZigzag[read - 1]);
  }
  // The end of a block writes a zero, so it goes to the last coefficient, which is zero then.
  std::fill_n(&lanes.places[start + kBlockArea], kBlockArea, lanes.places[start + kBlockArea]);
  for (int step = start + 1; step < start + kBlockArea; ++step) {
    turn(step + Detour::kAdvance, tables.detour, step);
    lanes.places[step + Detour::kAdvance] = lanes.places[step + 1];
  }
  turn(start + Lanes::kBlockSteps, kEmptyTable, start + Lanes::kBlockSteps);
}

}  // namespace

bool LaneRoute::lay(const JpegHeader& header, Lanes& lanes) {
  const std::vector<JpegChannel>& channels = header.channels;
  Shape shape{channels.front().blocks, static_cast<int>(channels.size())};
  for (int i = 0; i < shape.channels; ++i) {
    const bool is_as_before = i > 0 && channels[i].dc_codes == channels[i - 1].dc_codes &&
                              channels[i].ac_codes == channels[i - 1].ac_codes;
    shape.codes[i] = is_as_before ? shape.codes[i - 1] : i;
    if (!is_as_before && !tabulate(i, channels[i], lanes)) return false;
  }
  if (shape != shape_) {
    shape_ = shape;
    lay_steps(lanes);
  }
  return true;
}

bool LaneRoute::tabulate(int index, const JpegChannel& channel, Lanes& lanes) {
  auto& [dc, ac, source] = codes_[index];
  if (source.starts_with(channel.dc_codes) && source.ends_with(channel.ac_codes) &&
      source.size() == channel.dc_codes.size() + channel.ac_codes.size()) {
    return true;
  }
  source.clear();
  if (!dc.assign(channel.dc_codes, true) || !ac.assign(channel.ac_codes, false)) return false;
  source.append(channel.dc_codes).append(channel.ac_codes);

  const Tables& tables = kTables[index];
  dc.tabulate(tables.dc.in(lanes.shortcuts));
  for (const Table& table : {tables.ac, tables.last}) {
    ac.tabulate(table.in(lanes.shortcuts));
    HuffmanCode::add_detours(table.in(lanes.shortcuts));
  }
  ac.tabulate_after_detour(tables.detour.in(lanes.shortcuts));
  ac.pair_up(tables.ac.in(lanes.shortcuts), tables.ac.in(lanes.leads));
  return true;
}

void LaneRoute::lay_steps(Lanes& lanes) {
  mcu_blocks_ = shape_.luma_blocks.area() + shape_.channels - 1;
  mcus_ = Lanes::kBlocks / kGroupBlocks / static_cast<int>(mcu_blocks_) * kGroupBlocks;

  const auto blocks_of = [&](int channel) {
    return channel == 0 ? shape_.luma_blocks : Size{1, 1};
  };
  for (int channel = 0, place = 0; channel < shape_.channels; ++channel) {
    dc_places_[channel].clear();
    for (int row = 0; row < blocks_of(channel).height; ++row) {
      rows_[channel][row] = place;
      place += mcus_ * blocks_of(channel).width * kBlockArea;
    }
  }

  int step = 0;
  for (int mcu = 0; mcu < mcus_; ++mcu) {
    for (int channel = 0; channel < shape_.channels; ++channel) {
      const auto [across, down] = blocks_of(channel);
      for (int i = 0; i < across * down; ++i, step += Lanes::kBlockSteps) {
        const int column = mcu * across + i % across;
        lay_block(lanes, step, kTables[shape_.codes[channel]],
                  rows_[channel][i / across] + column / kGroupBlocks * kGroupArea,
                  column % kGroupBlocks);
        block_codes_[step / Lanes::kBlockSteps] = shape_.codes[channel];
        dc_places_[channel].push_back(lanes.places[step + 1]);
      }
    }
  }
  for (int start = 0; start < step; start += Lanes::kBlockSteps) {
    std::fill_n(&lanes.route[start + kBlockArea], kBlockArea,
                lanes.route[start + Lanes::kBlockSteps]);
  }
}

const HuffmanCode& LaneRoute::code_at(std::size_t step) const {
  const Codes& codes = codes_[block_codes_[step / Lanes::kBlockSteps]];
  return step % Lanes::kBlockSteps == 0 ? codes.dc : codes.ac;
}

void LaneRoute::add_up(Lanes::Coefficients& coefficients, int mcus,
                       std::array<std::int16_t, kChannels>& dc) const {
  for (int channel = 0; channel < shape_.channels; ++channel) {
    const std::size_t blocks = mcus * (channel == 0 ? shape_.luma_blocks.area() : 1);
    std::int16_t sum = dc[channel];
    for (const std::uint16_t place : std::span(dc_places_[channel]).last(blocks)) {
      coefficients[place] = sum = static_cast<std::int16_t>(sum + coefficients[place]);
    }
    dc[channel] = sum;
  }
}

}  // namespace tuppence
