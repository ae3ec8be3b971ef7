#include "image/jpeg/header.h"

#include <utility>

#include "image/fields.h"

namespace tuppence {
namespace {

enum Marker : std::uint8_t {
  kBaselineFrame = 0xC0,
  kExtendedFrame = 0xC1,
  kHuffmanTables = 0xC4,
  kScan = 0xDA,
  kQuantizationTables = 0xDB,
  kRestartInterval = 0xDD,
};

constexpr std::size_t kTableSlots = 4;
constexpr std::size_t kCodeLengths = 16;

std::pair<int, std::size_t> nibbles(Fields& fields) {
  const int both = fields.number(1);
  return {both >> 4, both & 15};
}

/// Each of its readers says whether the segment is one that we can decode.
class Parser {
 public:
  std::optional<JpegHeader> parse(std::string_view bytes) && {
    Fields file(bytes);
    if (file.number(2) != 0xFFD8) return std::nullopt;
    while (file.number(1) == 0xFF) {
      const int marker = file.number(1);
      Fields segment(file.bytes(file.number(2) - 2));
      if (!file.is_sound() || !read_segment(marker, segment) || !segment.is_sound()) break;
      if (marker == kScan) {
        header_.scan = file.rest();
        return std::move(header_);
      }
    }
    return std::nullopt;
  }

 private:
  bool read_segment(int marker, Fields& segment) {
    switch (marker) {
      case kBaselineFrame:
      case kExtendedFrame: return read_frame(segment);
      case kHuffmanTables: return read_huffman_tables(segment);
      case kQuantizationTables: return read_quantization_tables(segment);
      case kScan: return read_scan(segment);
      case kRestartInterval: header_.restart_interval = segment.number(2); return true;
      default: return marker >= 0xE0 && marker != 0xFF;  // Metadata and comments.
    }
  }

  bool read_frame(Fields& segment) {
    const int precision = segment.number(1);
    header_.size.height = segment.number(2);
    header_.size.width = segment.number(2);
    const int channels = segment.number(1);
    if (precision != 8 || header_.size.area() == 0 || (channels != 1 && channels != kChannels))
      return false;

    header_.channels.assign(channels, {});
    for (int i = 0; i < channels; ++i) {
      segment.number(1);  // Its name. Scans list the channels in this same order.
      const auto [across, down] = nibbles(segment);
      quantization_slots_[i] = segment.number(1);
      const Size blocks{across, static_cast<int>(down)};
      const bool is_halved_chroma = i == 0 && (blocks == Size{2, 1} || blocks == Size{2, 2});
      if (quantization_slots_[i] >= kTableSlots || (blocks != Size{1, 1} && !is_halved_chroma))
        return false;
      if (channels > 1) header_.channels[i].blocks = blocks;
    }
    return true;
  }

  bool read_huffman_tables(Fields& segment) {
    while (!segment.rest().empty()) {
      const auto [kind, slot] = nibbles(segment);
      if (kind > 1 || slot >= kTableSlots) return false;
      std::size_t size = kCodeLengths;
      for (const char count : segment.rest().substr(0, kCodeLengths))
        size += static_cast<std::uint8_t>(count);
      (kind == 0 ? dc_codes_ : ac_codes_)[slot] = segment.bytes(size);
    }
    return true;
  }

  bool read_quantization_tables(Fields& segment) {
    while (!segment.rest().empty()) {
      const auto [is_wide, slot] = nibbles(segment);
      if (is_wide > 1 || slot >= kTableSlots) return false;
      for (const std::uint8_t place : kZigzag) {
        quantization_[slot][place] = static_cast<std::int16_t>(segment.number(1 + is_wide));
      }
    }
    return true;
  }

  bool read_scan(Fields& segment) {
    if (header_.channels.empty() || segment.number(1) != std::ssize(header_.channels)) return false;
    for (std::size_t i = 0; JpegChannel & channel : header_.channels) {
      segment.number(1);
      const auto [dc_slot, ac_slot] = nibbles(segment);
      if (static_cast<std::size_t>(dc_slot) >= kTableSlots || ac_slot >= kTableSlots) return false;
      channel.quantization = quantization_[quantization_slots_[i++]];
      channel.dc_codes = dc_codes_[dc_slot];
      channel.ac_codes = ac_codes_[ac_slot];
      if (channel.dc_codes.empty() || channel.ac_codes.empty()) return false;
    }
    return true;
  }

  JpegHeader header_;
  std::array<std::size_t, kChannels> quantization_slots_{};
  std::array<QuantizationTable, kTableSlots> quantization_{};
  std::array<std::string_view, kTableSlots> dc_codes_;
  std::array<std::string_view, kTableSlots> ac_codes_;
};

}  // namespace

Size JpegHeader::mcu_size() const {
  const Size blocks = channels.front().blocks;
  return {blocks.width * kBlockSide, blocks.height * kBlockSide};
}

Size JpegHeader::mcus() const {
  const Size mcu = mcu_size();
  return {divide_up(size.width, mcu.width), divide_up(size.height, mcu.height)};
}

std::optional<JpegHeader> read_common_jpeg_header(std::string_view bytes) {
  return Parser().parse(bytes);
}

}  // namespace tuppence
