#include "base/unicode.h"

#include <algorithm>
#include <bit>

namespace tuppence {
namespace {

constexpr bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

/// The length of the longest prefix that is well-formed UTF-8.
std::size_t utf8_prefix(std::string_view bytes) {
  std::size_t at = 0;
  while (at < bytes.size()) {
    const auto lead = static_cast<unsigned char>(bytes[at]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) {
      ++at;
      continue;
    }
    if (length == 1 || length > 4 || at + length > bytes.size()) break;
    char32_t code = lead & (0x7FU >> length);
    for (const char c : bytes.substr(at + 1, length - 1)) {
      if ((c & 0xC0) != 0x80) return at;
      code = code << 6 | (c & 0x3F);
    }
    const char32_t least = length == 2 ? 0x80 : 1U << (5 * length - 4);
    if (code < least || code > 0x10FFFF || is_surrogate(code)) break;
    at += length;
  }
  return at;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>(0xFF80U >> trailing | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

/// A lone surrogate comes out as ill-formed UTF-8, for the caller's check to find.
std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::little ? 1 : 0;
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) << 8 |
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

std::string to_utf8(std::string_view bytes) {
  // Without a mark, UTF-16 shows in the zero byte of an ASCII first character.
  const bool has_pair = bytes.size() >= 2;
  if (bytes.starts_with("\xFF\xFE") || (has_pair && bytes[1] == 0)) {
    return from_utf16(bytes, std::endian::little);
  }
  if (bytes.starts_with("\xFE\xFF") || (has_pair && bytes[0] == 0)) {
    return from_utf16(bytes, std::endian::big);
  }
  return std::string(bytes);
}

std::string with_unix_line_ends(std::string_view text) {
  std::string plain;
  char before = 0;
  for (const char c : text) {
    if (c != '\n' || before != '\r') plain += c == '\r' ? '\n' : c;
    before = c;
  }
  return plain;
}

}  // namespace

bool is_utf8(std::string_view bytes) { return utf8_prefix(bytes) == bytes.size(); }

Result<std::string> decode_text(std::string_view bytes, std::string_view name) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::string text = with_unix_line_ends(to_utf8(bytes));
  while (text.starts_with(kMark)) text.erase(0, kMark.size());

  const std::size_t good = std::min(utf8_prefix(text), text.find('\0'));
  if (good == text.size()) return text;
  const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, good), '\n');
  return bad_input("{}:{}: this is not UTF-8 or UTF-16 text", name, line)
      .with_remedy("Save the file as UTF-8.");
}

}  // namespace tuppence
