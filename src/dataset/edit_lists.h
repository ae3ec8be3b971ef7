// The files in which people list what to relabel and what to remove.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tuppence {

struct ListedKey {
  std::string place;  ///< The file and the line.
  std::string label;
};

using KeyList = std::map<std::string, ListedKey, std::less<>>;

/// A CSV file with the columns key and label.
Result<KeyList> parse_relabel_list(std::string_view bytes, std::string_view name);

/// One key on each line, or a CSV file with the column key.
Result<KeyList> parse_remove_list(std::string_view bytes, std::string_view name);

}  // namespace tuppence
