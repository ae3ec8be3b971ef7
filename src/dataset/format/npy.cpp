#include "dataset/format/npy.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "base/unicode.h"
#include "base/wire.h"
#include "dataset/format/varint.h"

namespace tuppence {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";

/// What follows `key` in the header, from `open` to `close`.
std::optional<std::string_view> part_of(std::string_view header, std::string_view key, char open,
                                        char close) {
  const auto found = header.find(key);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(header.substr(found + key.size()));
  if (!rest.starts_with(open)) return std::nullopt;
  return rest.substr(1, rest.find(close, 1) - 1);
}

/// Nothing for the types that are not plain numbers.
std::optional<NpyLayout> layout_of(std::string_view header) {
  const std::string_view type = part_of(header, "'descr':", '\'', '\'').value_or("");
  const auto shape = part_of(header, "'shape':", '(', ')');
  if (type.size() < 3 || !contains(std::string_view("biufc"), type[1]) || !shape) {
    return std::nullopt;
  }
  NpyLayout layout{.kind = type[1],
                   .value_bytes = parse_number<std::size_t>(type.substr(2)).value_or(0),
                   .is_big_endian = type[0] == '>',
                   .is_column_major = part_of(header, "'fortran_order':", 'T', ',').has_value()};
  for (const std::string_view text : split(*shape, ',')) {
    if (trim(text).empty()) continue;
    const auto side = parse_number<std::size_t>(trim(text));
    if (!side) return std::nullopt;
    layout.shape.push_back(*side);
  }
  return layout;
}

/// A float, which no shape can overflow.
double data_bytes(const NpyLayout& layout) {
  auto bytes = static_cast<double>(layout.value_bytes);
  for (const std::size_t side : layout.shape) bytes *= static_cast<double>(side);
  return bytes;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kSignature); }

Result<std::string_view> read_npy_header(std::string_view bytes) {
  WireReader reader(bytes);
  if (reader.bytes(kSignature.size()) != kSignature) return bad_input("not a NumPy array");
  const bool is_first_version = reader.bytes(2).starts_with('\1');
  const std::string_view header = reader.bytes(is_first_version ? reader.number<std::uint16_t>()
                                                                : reader.number<std::uint32_t>());
  if (!reader.is_sound() || !is_utf8(header)) return bad_input("damaged array (in its header)");
  if (header.find("'|O") != std::string_view::npos) return bad_input("an array of Python objects");
  const auto layout = layout_of(header);
  if (layout && data_bytes(*layout) > static_cast<double>(bytes.end() - header.end())) {
    return bad_input("damaged array (the file is cut short)");
  }
  return header;
}

Result<NpyArray> read_npy(std::string_view bytes) {
  const std::string_view header = TRY(read_npy_header(bytes));
  const auto layout = layout_of(header);
  if (!layout) return bad_input("the array does not hold plain numbers");
  return NpyArray{*layout, {header.end(), static_cast<std::size_t>(data_bytes(*layout))}};
}

std::string npy_head(const NpyLayout& layout) {
  constexpr std::string_view kVersion("\1\0", 2);
  constexpr std::size_t kAlignment = 64;
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({},)}}",
                  layout.is_big_endian ? '>' : '<', layout.kind, layout.value_bytes,
                  layout.is_column_major ? "True" : "False", fmt::join(layout.shape, ", "));
  const std::size_t used =
      kSignature.size() + kVersion.size() + sizeof(std::uint16_t) + header.size();
  header.append(kAlignment - 1 - used % kAlignment, ' ').push_back('\n');
  std::string head = std::string(kSignature).append(kVersion);
  append_number(head, static_cast<std::uint16_t>(header.size()));
  return head + header;
}

}  // namespace tuppence
