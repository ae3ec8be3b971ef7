#include "dataset/edit_lists.h"

#include "base/csv.h"
#include "base/text.h"
#include "base/unicode.h"
#include "dataset/sources/source.h"

namespace tuppence {

Result<KeyList> parse_relabel_list(std::string_view bytes, std::string_view name) {
  KeyList list;
  for (const auto& [line, cells] : TRY(read_csv(bytes, name, {"key", "label"}))) {
    const ListedKey listed{fmt::format("{}:{}", name, line), cells[1]};
    if (cells[0].empty() || cells[1].empty()) {
      return bad_input("{}: the row has no {}", listed.place, cells[0].empty() ? "key" : "label");
    }
    const ListedKey& first = list.emplace(key_of_path(cells[0]), listed).first->second;
    if (first.label != listed.label) {
      return bad_input("{}: {} gets '{}' here, and '{}' at {}", listed.place, cells[0],
                       listed.label, first.label, first.place);
    }
  }
  return list;
}

Result<KeyList> parse_remove_list(std::string_view bytes, std::string_view name) {
  KeyList list;
  const auto add = [&](std::string_view key, int line) {
    if (!key.empty()) list.emplace(key_of_path(key), ListedKey{fmt::format("{}:{}", name, line)});
  };
  if (const auto rows = read_csv(bytes, name, {"key"})) {
    for (const auto& [line, cells] : *rows) add(cells[0], line);
    return list;
  }
  const std::string text = TRY(decode_text(bytes, name));
  for (int line = 0; std::string_view key : split(text, '\n')) {
    key = trim(key);
    const bool is_quoted = key.size() > 1 && key.starts_with('"') && key.ends_with('"');
    add(is_quoted ? key.substr(1, key.size() - 2) : key, ++line);
  }
  return list;
}

}  // namespace tuppence
