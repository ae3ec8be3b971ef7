#include "image/picture_format.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::string_view_literals;

/// A question mark in `signature` stands for any byte.
bool begins_like(std::string_view bytes, std::string_view signature) {
  return std::ranges::equal(signature, bytes.substr(0, signature.size()),
                            [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
}

struct Decoded {
  std::string_view signature;
  PictureFormat format;
  std::string_view extension;
};

constexpr auto kDecoded = std::to_array<Decoded>({
    {"\xFF\xD8\xFF", PictureFormat::kJpeg, "jpg"},
    {"\x89PNG", PictureFormat::kPng, "png"},
    {"RIFF????WEBP", PictureFormat::kWebp, "webp"},
    {"II*\0"sv, PictureFormat::kTiff, "tif"},
    {"MM\0*"sv, PictureFormat::kTiff, "tif"},
    {"II+\0"sv, PictureFormat::kTiff, "tif"},  // BigTIFF.
    {"MM\0+"sv, PictureFormat::kTiff, "tif"},
    // Text can begin with these two letters, but not go on with the size of a small header.
    {"BM?????????????\0\0\0"sv, PictureFormat::kBmp, "bmp"},
});

struct Refused {
  std::string_view signature;
  std::string_view name;
};

constexpr auto kRefused = std::to_array<Refused>({
    {"GIF8?a", "GIF"},
    {"????ftypavi", "AVIF"},
    {"????ftyphe", "HEIC"},
    {"????ftypm?f1", "HEIF"},
    {"\xFF\x0A", "JPEG XL"},
    {"\0\0\0\x0CJXL "sv, "JPEG XL"},
    {"\0\0\0\x0CjP  "sv, "JPEG 2000"},
    {"\xFF\x4F\xFF\x51", "JPEG 2000"},
    {"8BPS", "Photoshop"},
    {"v/1\x01", "OpenEXR"},
    {"%PDF-", "PDF"},
});

const Decoded* find_decoded(std::string_view bytes) {
  const auto* found = std::ranges::find_if(
      kDecoded, [&](const Decoded& one) { return begins_like(bytes, one.signature); });
  return found == kDecoded.end() ? nullptr : found;
}

}  // namespace

Result<PictureFormat> picture_format(std::string_view bytes) {
  if (const Decoded* decoded = find_decoded(bytes)) return decoded->format;
  if (bytes.empty()) return bad_input("the file is empty");
  constexpr std::string_view kProblem = "not a JPEG, PNG, WebP, TIFF or BMP picture";
  for (const auto& [signature, name] : kRefused) {
    if (begins_like(bytes, signature)) {
      return bad_input("{}, but {}", kProblem, name).with_remedy("Convert it to JPEG or PNG.");
    }
  }
  return bad_input("{}", kProblem);
}

std::optional<std::string_view> picture_extension(std::string_view bytes) {
  if (const Decoded* decoded = find_decoded(bytes)) return decoded->extension;
  return std::nullopt;
}

bool has_picture_extension(std::string_view name) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp"});
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && contains(kExtensions, to_lower(name.substr(dot)));
}

}  // namespace tuppence
