#include "image/bmp/bmp_header.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "base/text.h"
#include "image/fields.h"

namespace tuppence {
namespace {

/// The versions differ in the length of the header. Later ones add to the end of kWindows.
enum Length : std::uint8_t { kFirstOs2 = 12, kWindows = 40, kWithAlphaMask = 56, kSecondOs2 = 64 };
constexpr auto kLengths = std::to_array({12, 16, 40, 52, 56, 64, 108, 124});
constexpr std::size_t kFileHeaderBytes = 14;

enum Compression : std::uint8_t {
  kNone = 0,
  kRuns8 = 1,
  kRuns4 = 2,
  kMasks = 3,
  kMasksWithAlpha = 6
};

Fields fields_from(std::string_view bytes, std::size_t offset) {
  Fields fields(bytes, std::endian::little);
  fields.bytes(offset);
  return fields;
}

bool is_known(int compression, int bits) {
  switch (compression) {
    case kNone: return contains(std::array{1, 2, 4, 8, 16, 24, 32}, bits);
    case kRuns8: return bits == 8;
    case kRuns4: return bits == 4;
    case kMasks:
    case kMasksWithAlpha: return bits == 16 || bits == 32;
    default: return false;
  }
}

Result<> read_size(Fields& info, int length, BmpHeader& header) {
  const std::size_t side_bytes = length == kFirstOs2 ? 2 : 4;
  const int width = info.number(side_bytes);
  const int height = info.number(side_bytes);
  if (width <= 0 || height == 0 || height == INT_MIN) {
    return bad_input("damaged BMP (its size is {}x{})", width, height);
  }
  header.size = {width, std::abs(height)};
  header.is_top_down = height < 0;
  return check_pixel_limit(header.size);
}

void read_masks(Fields masks, int length, int compression, BmpHeader& header) {
  if (compression == kNone) {
    header.masks = {0xFF0000, 0xFF00, 0xFF, 0};
    if (header.bits == 16) header.masks = {0x7C00, 0x3E0, 0x1F, 0};
    return;
  }
  for (std::uint32_t& mask : header.masks) mask = masks.number<std::uint32_t>(4);
  const bool has_alpha_mask = length >= kWithAlphaMask && length != kSecondOs2;
  if (!has_alpha_mask && compression != kMasksWithAlpha) header.masks.back() = 0;
}

void read_palette(Fields colours, int length, BmpHeader& header) {
  for (BmpHeader::Colour& colour : header.palette) {
    const std::string_view bytes = colours.bytes(length == kFirstOs2 ? 3 : 4);
    if (!colours.is_sound()) return;
    std::reverse_copy(bytes.begin(), bytes.begin() + kChannels, colour.begin());
  }
}

std::size_t least_bytes(const BmpHeader& header) {
  constexpr std::size_t kMostPixelsInAByteOfRuns = 128;
  if (header.has_runs) return header.size.area() / kMostPixelsInAByteOfRuns;
  return header.stride() * (header.size.height - 1) + header.row_bytes();
}

}  // namespace

Error bmp_is_cut_short() { return bad_input("damaged BMP (the file is cut short)"); }

Result<BmpHeader> read_bmp_header(std::string_view bytes) {
  Fields file = fields_from(bytes, kFileHeaderBytes - 4);
  const auto pixels_at = file.number<std::size_t>(4);
  const int length = file.number(4);
  if (!contains(kLengths, length)) return bad_input("damaged BMP (a header of {} bytes)", length);
  Fields info(file.bytes(length - 4), std::endian::little);
  if (!file.is_sound() || pixels_at > bytes.size()) return bmp_is_cut_short();
  const std::size_t palette_at = kFileHeaderBytes + length;
  if (pixels_at < palette_at) return bad_input("damaged BMP (its pixels begin in its header)");

  BmpHeader header;
  TRY(read_size(info, length, header));
  info.bytes(2);  // The number of planes, which is always 1.
  header.bits = info.number(2);
  const int compression = info.number(4);  // Short headers lack it, which reads as kNone.
  if (!is_known(compression, header.bits)) {
    return bad_input("unsupported BMP (compression {} at {} bits)", compression, header.bits);
  }
  header.has_runs = compression == kRuns8 || compression == kRuns4;

  const std::string_view head = bytes.substr(0, pixels_at);
  if (header.bits <= 8) {
    read_palette(fields_from(head, palette_at), length, header);
  } else {
    read_masks(fields_from(head, kFileHeaderBytes + kWindows), length, compression, header);
  }
  header.pixels = bytes.substr(pixels_at);
  if (header.pixels.size() < least_bytes(header)) return bmp_is_cut_short();
  return header;
}

}  // namespace tuppence
