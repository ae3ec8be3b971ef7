#include "image/jpeg/entry_points.h"

#include <algorithm>
#include <limits>

#include "base/wire.h"

namespace tuppence {
namespace {

constexpr std::uint8_t kFormat = 1;
constexpr std::size_t kHeadBytes = sizeof kFormat + sizeof(std::uint16_t);
constexpr std::size_t kPlaceBytes = sizeof ScanPlace::bit + sizeof ScanPlace::dc;

/// One entry point to this many coded bytes makes them 4% of the picture.
constexpr std::size_t kCodedBytesPerPlace = 25 * kPlaceBytes;

constexpr std::uint32_t kLastBit = std::numeric_limits<std::uint32_t>::max();

int divide_up(int a, int b) { return (a + b - 1) / b; }

}  // namespace

std::string EntryPoints::find(const JpegHeader& header) {
  const Size mcus = header.mcus();
  const std::size_t affordable = header.scan.size() / kCodedBytesPerPlace / mcus.height;
  ScanReader reader;
  if (affordable == 0 || header.scan.size() > kLastBit / 8 || !reader.open(header, kLastBit))
    return {};
  const int spacing = divide_up(mcus.width, static_cast<int>(affordable));

  std::string bytes;
  append_number(bytes, kFormat);
  append_number(bytes, static_cast<std::uint16_t>(spacing));
  ScanPlace place;
  for (int row = 0; row < mcus.height; ++row) {
    for (int column = 0; column < mcus.width; column += spacing) {
      append_number(bytes, place.bit);
      append_number(bytes, place.dc);
      if (!reader.read(place, row * mcus.width + column, std::min(spacing, mcus.width - column)))
        return {};
    }
  }
  return bytes;
}

std::optional<EntryPoints> EntryPoints::read(std::string_view bytes, const JpegHeader& header) {
  if (bytes.size() < kHeadBytes || number_at<std::uint8_t>(bytes, 0) != kFormat)
    return std::nullopt;
  EntryPoints points;
  points.places_ = bytes.substr(kHeadBytes);
  points.spacing_ = number_at<std::uint16_t>(bytes, sizeof kFormat);
  if (points.spacing_ == 0) return std::nullopt;
  points.per_row_ = divide_up(header.mcus().width, points.spacing_);
  if (points.places_.size() != kPlaceBytes * points.per_row_ * header.mcus().height)
    return std::nullopt;
  return points;
}

ScanPlace EntryPoints::at(int row, int column) const {
  const std::size_t offset = kPlaceBytes * (row * per_row_ + column / spacing_);
  return {number_at<std::uint32_t>(places_, offset),
          number_at<decltype(ScanPlace::dc)>(places_, offset + sizeof ScanPlace::bit)};
}

std::uint32_t EntryPoints::end_of(int row) const {
  const bool is_last = kPlaceBytes * per_row_ * (row + 1) == places_.size();
  return is_last ? kLastBit : at(row + 1, 0).bit;
}

}  // namespace tuppence
