#include "dataset/format/npy.h"

#include "base/text.h"
#include "base/unicode.h"
#include "dataset/format/varint.h"

namespace tuppence {
namespace {

/// What follows `key` in the header, from `open` to `close`.
std::optional<std::string_view> part_of(std::string_view header, std::string_view key, char open,
                                        char close) {
  const auto found = header.find(key);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(header.substr(found + key.size()));
  if (!rest.starts_with(open)) return std::nullopt;
  return rest.substr(1, rest.find(close, 1) - 1);
}

/// Nothing for the types that are not plain numbers, whose size is not checked.
std::optional<double> data_bytes(std::string_view header) {
  const std::string_view type = part_of(header, "'descr':", '\'', '\'').value_or("");
  const auto shape = part_of(header, "'shape':", '(', ')');
  if (type.size() < 3 || !contains(std::string_view("biufc"), type[1]) || !shape) {
    return std::nullopt;
  }
  double bytes = parse_number<double>(type.substr(2)).value_or(0);
  for (const std::string_view side : split(*shape, ',')) {
    bytes *= parse_number<double>(trim(side)).value_or(1);
  }
  return bytes;
}

}  // namespace

Result<std::string_view> read_npy_header(std::string_view bytes) {
  WireReader reader(bytes);
  if (reader.bytes(6) != "\x93NUMPY") return bad_input("not a NumPy array");
  const bool is_first_version = reader.bytes(2).starts_with('\1');
  const std::string_view header = reader.bytes(is_first_version ? reader.number<std::uint16_t>()
                                                                : reader.number<std::uint32_t>());
  if (!reader.is_sound() || !is_utf8(header)) return bad_input("damaged array (in its header)");
  if (header.find("'|O") != std::string_view::npos) return bad_input("an array of Python objects");
  if (data_bytes(header).value_or(0) > static_cast<double>(bytes.end() - header.end())) {
    return bad_input("damaged array (the file is cut short)");
  }
  return header;
}

}  // namespace tuppence
