// A record holds all the values of one sample side by side, so that one read gets them. Keys and
// labels are kept elsewhere: training needs no key, and a new label must not rewrite a picture.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tuppence {

struct RecordValue {
  std::string_view bytes;
  std::string_view entry_points;  ///< Of a picture. May be empty.
};

void append_value(std::string& record, std::uint32_t tag, const RecordValue& value);

/// Nothing if the sample lacks that field. The value points into `record`.
std::optional<RecordValue> find_value(std::string_view record, std::uint32_t tag);

}  // namespace tuppence
