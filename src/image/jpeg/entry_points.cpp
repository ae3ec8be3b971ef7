#include "image/jpeg/entry_points.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>

#include "base/wire.h"

namespace tuppence {
namespace {

constexpr std::uint8_t kFormat = 2;
constexpr std::size_t kHeadBytes = sizeof kFormat + sizeof(std::uint16_t);

/// They take at most one byte for this many of the scan, which is 4%.
constexpr std::size_t kScanBytesPerByte = 25;

constexpr std::uint64_t kLastBit = std::numeric_limits<std::uint64_t>::max();

/// A block's first coefficient is 8 times its mean level, from -1024 on, over its quantizer.
int bits_for_dc(const JpegChannel& channel) {
  return std::bit_width(1024U / std::max<int>(channel.quantization[0], 1) + 1) + 1;
}

/// Fields are packed from the lowest bit of the first byte on.
class FieldWriter {
 public:
  explicit FieldWriter(std::string& bytes) : bytes_(bytes) {}

  /// Says whether it fits.
  bool add(std::uint64_t value, int bits) {
    for (int i = 0; i < bits; ++i, ++count_, value >>= 1) {
      if (count_ % 8 == 0) bytes_ += '\0';
      bytes_.back() = static_cast<char>(bytes_.back() | (value & 1) << count_ % 8);
    }
    return value == 0;
  }

 private:
  std::string& bytes_;
  std::size_t count_ = 0;
};

std::uint64_t field_at(std::string_view bytes, std::size_t bit, int bits) {
  std::uint64_t word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word, bit / 8);
  return word >> bit % 8 & ((std::uint64_t{1} << bits) - 1);
}

/// What is added to a signed field.
int middle_of(int bits) { return (1 << bits) / 2; }

}  // namespace

EntryPoints::EntryPoints(const JpegHeader& header)
    : position_bits_(std::bit_width(header.scan.size() * 8)), entry_bits_(position_bits_) {
  for (std::size_t i = 0; i < header.channels.size(); ++i) {
    entry_bits_ += dc_bits_[i] = bits_for_dc(header.channels[i]);
  }
}

std::string EntryPoints::find(const JpegHeader& header) {
  EntryPoints points(header);
  const Size mcus = header.mcus();
  const std::size_t room =
      std::max(header.scan.size() / kScanBytesPerByte, kHeadBytes) - kHeadBytes;
  const int per_row = static_cast<int>(
      std::min<std::size_t>(room * 8 / points.entry_bits_ / mcus.height, mcus.width));
  const auto reader = std::make_unique<ScanReader>();
  if (per_row == 0 || !reader->open(header, usable_kernels().front())) return {};
  const int spacing = divide_up(mcus.width, per_row);

  std::string bytes;
  append_number(bytes, kFormat);
  append_number(bytes, static_cast<std::uint16_t>(spacing));
  FieldWriter fields(bytes);
  reader->seek(0, 0, {}, kLastBit);
  for (int row = 0; row < mcus.height; ++row) {
    for (int column = 0; column < mcus.width; column += spacing) {
      const ScanPlace place = reader->place(0);
      bool is_sound = fields.add(place.bit, points.position_bits_);
      for (int i = 0; const int bits : points.dc_bits_) {
        is_sound &= fields.add(place.dc[i++] + middle_of(bits), bits);
      }
      for (int left = std::min(spacing, mcus.width - column); left > 0 && is_sound;) {
        left -= reader->ask(0, left);
        is_sound = reader->read(1).has_value();
      }
      if (!is_sound) return {};
    }
  }
  return bytes;
}

std::optional<EntryPoints> EntryPoints::read(std::string_view bytes, const JpegHeader& header) {
  if (bytes.size() < kHeadBytes || number_at<std::uint8_t>(bytes, 0) != kFormat)
    return std::nullopt;
  EntryPoints points(header);
  points.spacing_ = number_at<std::uint16_t>(bytes, sizeof kFormat);
  if (points.spacing_ == 0) return std::nullopt;
  points.per_row_ = divide_up(header.mcus().width, points.spacing_);
  points.count_ = points.per_row_ * header.mcus().height;
  points.packed_ = bytes.substr(kHeadBytes);
  if (points.packed_.size() != (points.count_ * points.entry_bits_ + 7) / 8) return std::nullopt;
  return points;
}

ScanPlace EntryPoints::at(int row, int column) const {
  std::size_t bit = (row * per_row_ + column / spacing_) * entry_bits_;
  ScanPlace place{field_at(packed_, bit, position_bits_)};
  bit += position_bits_;
  for (int i = 0; const int bits : dc_bits_) {
    place.dc[i++] = static_cast<std::int16_t>(field_at(packed_, bit, bits) - middle_of(bits));
    bit += bits;
  }
  return place;
}

std::uint64_t EntryPoints::bit_after(int row, int column) const {
  const std::size_t next = row * per_row_ + column / spacing_ + 1;
  return next == count_ ? kLastBit : field_at(packed_, next * entry_bits_, position_bits_);
}

}  // namespace tuppence
