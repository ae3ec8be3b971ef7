#include "image/jpeg/scan.h"

#include <algorithm>

namespace tuppence {
namespace {

/// The end is checked once for each MCU, and this is more than the largest could take.
constexpr std::size_t kOverrun = 2048;

/// Where each coefficient goes in its group. Past the last, as at the end of a block, a value goes
/// to the spare row, which saves a branch.
constexpr auto kPlaces = [] {
  std::array<std::uint16_t, 2 * kBlockArea> places{};
  places.fill(kBlockSide * kGroupWidth);
  for (int i = 0; i < kBlockArea; ++i) {
    places[i] = kZigzag[i] / kBlockSide * kGroupWidth + kZigzag[i] % kBlockSide;
  }
  return places;
}();

Error damaged() { return bad_input("damaged JPEG (its coded data does not make sense)"); }

/// Says whether every code was a real one.
[[gnu::always_inline]] inline bool read_block(BitReader& reader, const HuffmanTable& dc_table,
                                              const HuffmanTable& ac_table, std::int16_t& dc,
                                              std::int16_t* block) {
  reader.refill();
  const HuffmanEntry first = dc_table.look_up(reader.peek());
  if (first.length == 0) return false;
  dc = static_cast<std::int16_t>(dc + reader.take(first));
  block[0] = dc;

  for (std::size_t index = 0;;) {
    reader.refill();
#pragma GCC unroll 2
    for (int i = 0; i < BitReader::kEntriesPerRefill; ++i) {
      const HuffmanEntry entry = ac_table.look_up(reader.peek());
      if (entry.length == 0) return false;
      index += entry.advance;
      block[kPlaces[index]] = static_cast<std::int16_t>(reader.take(entry));
      if (index >= kBlockArea - 1) return true;
    }
  }
}

}  // namespace

Result<> ScanReader::open(const JpegHeader& header, std::uint32_t end_bit) {
  header_ = &header;
  for (std::size_t i = 0; i < header.channels.size(); ++i) {
    const JpegChannel& channel = header.channels[i];
    const bool is_as_before = i > 0 && channel.dc_codes == header.channels[i - 1].dc_codes &&
                              channel.ac_codes == header.channels[i - 1].ac_codes;
    tables_of_[i] = is_as_before ? tables_of_[i - 1] : &tables_[i];
    if (is_as_before) continue;
    if (!tables_[i].dc.build(channel.dc_codes, true) ||
        !tables_[i].ac.build(channel.ac_codes, false)) {
      return damaged();
    }
  }
  take_out_stuffing(header.scan, (std::size_t{end_bit} + 7) / 8);

  const std::size_t blocks = header.mcus().width * header.channels.front().blocks.width;
  groups_per_row_ = (blocks + kGroupBlocks - 1) / kGroupBlocks;
  groups_.assign(groups_per_row_ * 2 * kChannels, {});
  return {};
}

/// In a scan, 0xFF is followed by a stuffed zero, by the number of a restart, or by a marker that
/// ends it. Doing this first keeps those tests out of the loop that reads the codes.
void ScanReader::take_out_stuffing(std::string_view scan, std::size_t wanted) {
  bytes_.clear();
  while (bytes_.size() < wanted) {
    const std::size_t mark = scan.find('\xFF');
    bytes_ += scan.substr(0, mark);
    if (mark == std::string_view::npos || mark + 1 == scan.size()) break;
    const auto next = static_cast<std::uint8_t>(scan[mark + 1]);
    const bool is_restart = next >= 0xD0 && next <= 0xD7;
    if (next != 0 && !is_restart) break;
    if (next == 0) bytes_ += '\xFF';
    scan.remove_prefix(mark + 2);
  }
  bits_ = bytes_.size() * 8;
  bytes_.append(kOverrun, '\0');
}

Result<> ScanReader::read(ScanPlace& place, int first, int count) {
  if (place.bit > bits_ || !read_mcus(place, first, count)) return damaged();
  return {};
}

// BMI2 shifts by a variable in one step and in any register.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
[[gnu::target_clones("bmi2", "default")]]
#endif
bool ScanReader::read_mcus(ScanPlace& place, int first, int count) {
  const int interval = header_->restart_interval;
  BitReader reader(bytes_.data(), place.bit);
  for (int mcu = 0; mcu < count; ++mcu) {
    if (interval > 0 && (first + mcu) % interval == 0) {
      reader.skip_to_whole_byte();
      place.dc = {};
    }
    for (int channel = 0; const JpegChannel& layout : header_->channels) {
      const Tables& tables = *tables_of_[channel];
      for (int i = 0; i < layout.blocks.width * layout.blocks.height; ++i) {
        const unsigned column = mcu * layout.blocks.width + i % 2;
        BlockGroup& group = blocks(channel, i / 2)[column / kGroupBlocks];
        std::int16_t* block = &group.values[column % kGroupBlocks * kBlockSide];
        if (!read_block(reader, tables.dc, tables.ac, place.dc[channel], block)) return false;
      }
      ++channel;
    }
    if (reader.position(bytes_.data()) > bits_) return false;
  }
  place.bit = reader.position(bytes_.data());
  return true;
}

}  // namespace tuppence
