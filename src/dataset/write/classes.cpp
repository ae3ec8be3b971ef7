#include "dataset/write/classes.h"

#include <array>

#include "base/text.h"
#include "base/unicode.h"

namespace tuppence {
namespace {

Error unknown_class(const std::string& name, const std::vector<std::string>& classes) {
  const std::vector<std::string_view> names(classes.begin(), classes.end());
  return bad_input("the class '{}' is not among the {} given", name,
                   count_of(classes.size(), "class", "classes"))
      .with_remedy("Did you mean '{}'?", nearest_word(name, names));
}

}  // namespace

Result<> check_class_name(std::string_view name) {
  if (!trim(name).empty() && name.find_first_of("\r\n") == std::string_view::npos) return {};
  return bad_input("a class needs a name of one line, not '{}'", name);
}

bool are_own_numbers(const std::vector<std::string>& classes) {
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] != std::to_string(i)) return false;
  }
  return true;
}

Result<Numbering> number_classes(const std::set<Label>& labels, std::vector<std::string> classes,
                                 bool is_closed) {
  const bool has_names = is_closed || !are_own_numbers(classes);
  bool has_numbers = false;
  Numbering numbering;
  for (std::int32_t number = 0; const std::string& name : classes) {
    TRY(check_class_name(name));
    if (!numbering.numbers.emplace(name, number++).second) {
      return bad_input("the class '{}' is listed twice", name);
    }
  }
  for (const Label& label : labels) {  // Numbers sort before names.
    if (const auto* number = std::get_if<std::int32_t>(&label)) {
      if (has_names && *number >= std::ssize(classes)) {
        return bad_input("the label {} is too high for {}", *number,
                         count_of(classes.size(), "class", "classes"));
      }
      while (std::ssize(classes) <= *number) classes.push_back(std::to_string(classes.size()));
      numbering.numbers[label] = *number;
      has_numbers |= *number >= 0;
    } else if (!numbering.numbers.contains(label)) {
      const auto& name = std::get<std::string>(label);
      TRY(check_class_name(name));
      if (is_closed) return unknown_class(name, classes);
      if (!has_names && has_numbers) {
        return bad_input("some labels are numbers, and some are names such as '{}'", name)
            .with_remedy("Use one kind, or give the list of classes.");
      }
      numbering.numbers[label] = static_cast<std::int32_t>(classes.size());
      classes.push_back(name);
    }
  }
  numbering.classes = std::move(classes);
  return numbering;
}

Result<std::vector<std::string>> parse_class_list(std::string_view bytes, std::string_view name) {
  constexpr std::array kHeadings{"class", "classes", "class_name", "labels"};
  const std::string text = TRY(decode_text(bytes, name));
  std::vector<std::string> classes;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) classes.emplace_back(trim(line));
  }
  if (!classes.empty() && contains(kHeadings, to_lower(classes.front()))) {
    return bad_input("{}: '{}' looks like a heading", name, classes.front())
        .with_remedy("List the names alone, one on each line.");
  }
  return classes;
}

}  // namespace tuppence
