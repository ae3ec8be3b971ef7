// Gives classes their numbers.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "dataset/write/sample.h"

namespace tuppence {

struct Numbering {
  std::vector<std::string> classes;
  std::map<Label, std::int32_t> numbers;
};

/// `classes` keep their places. Further names are refused if the list `is_closed`, and otherwise
/// follow in sorted order, which is ImageFolder's. Labels that are numbers stay as they are, and
/// name their own classes if nothing else does.
Result<Numbering> number_classes(const std::set<Label>& labels, std::vector<std::string> classes,
                                 bool is_closed);

/// Refuses a name that could not stand on a line of its own.
Result<> check_class_name(std::string_view name);

/// Whether each is named by its own number, as when the labels came as numbers.
bool are_own_numbers(const std::vector<std::string>& classes);

/// From a text with one name on each line. It may have none.
Result<std::vector<std::string>> parse_class_list(std::string_view bytes, std::string_view name);

}  // namespace tuppence
