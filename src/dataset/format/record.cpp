#include "dataset/format/record.h"

#include "dataset/format/varint.h"

namespace tuppence {

void append_value(std::string& record, std::uint32_t tag, const RecordValue& value) {
  append_number(record, tag);
  append_sized(record, value.bytes);
  append_sized(record, value.entry_points);
}

std::optional<RecordValue> find_value(std::string_view record, std::uint32_t tag) {
  for (WireReader reader(record); reader.has_more();) {
    const auto found = reader.number<std::uint32_t>();
    const RecordValue value{reader.sized(), reader.sized()};
    if (found == tag && reader.is_sound()) return value;
  }
  return std::nullopt;
}

}  // namespace tuppence
