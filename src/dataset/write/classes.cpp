#include "dataset/write/classes.h"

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

Result<Numbering> number_classes(const std::set<Label>& labels, std::vector<std::string> classes,
                                 bool is_closed) {
  const bool has_names = !classes.empty();
  bool has_numbers = false;
  Numbering numbering;
  for (std::int32_t number = 0; const std::string& name : classes) {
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
  const std::string text = TRY(decode_text(bytes, name));
  std::vector<std::string> classes;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) classes.emplace_back(trim(line));
  }
  if (classes.empty()) return bad_input("{} lists no classes", name);
  return classes;
}

}  // namespace tuppence
