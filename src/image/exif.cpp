#include "image/exif.h"

#include "image/fields.h"

namespace tuppence {
namespace {

/// JPEG requires it. Some programs write it in PNG and WebP too.
constexpr std::string_view kExifLabel{"Exif\0\0", 6};

}  // namespace

Orientation orientation_in_exif(std::string_view exif) {
  constexpr int kOrientationTag = 0x0112;
  constexpr int kLongType = 4;
  if (exif.starts_with(kExifLabel)) exif.remove_prefix(kExifLabel.size());
  const std::endian order = exif.starts_with("II") ? std::endian::little : std::endian::big;

  Fields header(exif, order);
  header.bytes(2);
  if (header.number(2) != 42) return {};
  Fields directory(exif, order);
  directory.bytes(header.number<std::size_t>(4));
  for (int left = directory.number(2); left > 0; --left) {
    Fields entry(directory.bytes(12), order);
    if (!directory.is_sound()) break;
    if (entry.number(2) != kOrientationTag) continue;
    const int type = entry.number(2);
    entry.bytes(4);  // How many values there are.
    return Orientation::numbered(entry.number<unsigned>(type == kLongType ? 4 : 2));
  }
  return {};
}

Orientation orientation_of_jpeg(std::string_view bytes) {
  constexpr int kExifMarker = 0xE1;
  constexpr int kScanMarker = 0xDA;
  Fields file(bytes);
  file.bytes(2);
  while (file.is_sound()) {
    // Stray bytes and padding may come before a marker.
    if (file.number(1) != 0xFF || file.rest().starts_with('\xFF')) continue;
    const int marker = file.number(1);
    if (marker == kScanMarker) break;
    const std::string_view segment = file.bytes(file.number(2) - 2);
    if (marker == kExifMarker && segment.starts_with(kExifLabel)) {
      return orientation_in_exif(segment);
    }
  }
  return {};
}

Orientation orientation_of_png(std::string_view bytes) {
  Fields file(bytes);
  file.bytes(8);
  while (file.is_sound()) {
    const auto length = file.number<std::size_t>(4);
    const std::string_view type = file.bytes(4);
    const std::string_view chunk = file.bytes(length);
    if (type == "eXIf") return orientation_in_exif(chunk);
    if (type == "IEND") break;
    file.bytes(4);  // Its checksum.
  }
  return {};
}

}  // namespace tuppence
