#include "net/aws/ini.h"

#include "base/text.h"
#include "base/unicode.h"

namespace tuppence {
namespace {

constexpr auto kNowhere = std::string_view::npos;

/// Only from around one quoted string: `"my tool" "an argument"` stays as it is.
std::string_view unquoted(std::string_view text) {
  const bool is_quoted = (text.starts_with('"') || text.starts_with('\'')) && text.size() >= 2 &&
                         text.find(text.front(), 1) == text.size() - 1;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// A comment begins a line, or follows a space.
std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool begins_word = i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t';
    if (begins_word && (line[i] == '#' || line[i] == ';')) return line.substr(0, i);
  }
  return line;
}

std::string heading_of(std::string_view text) {
  const auto gap = text.find_first_of(" \t");
  if (gap == kNowhere) return std::string(text);
  return fmt::format("{} {}", text.substr(0, gap), unquoted(trim(text.substr(gap))));
}

class IniParser {
 public:
  Result<> take_line(std::string_view whole) {
    const std::string_view line = trim(without_comment(whole));
    if (line.empty()) return {};
    if (line.starts_with('[')) {
      const auto end = line.find(']');
      if (end == kNowhere) return bad_input("a heading lacks its ]");
      section_ = &file_[heading_of(trim(line.substr(1, end - 1)))];
      parent_.clear();
      return {};
    }
    const auto mark = line.find_first_of("=:");
    if (mark == kNowhere) return bad_input("expected NAME = VALUE");
    if (section_ == nullptr) return bad_input("expected a heading, such as [default]");
    const std::string name = to_lower(trim(line.substr(0, mark)));
    const std::string_view value = trim(line.substr(mark + 1));
    if (const std::size_t indent = whole.find_first_not_of(" \t");
        parent_.empty() || indent <= parent_indent_) {
      parent_ = value.empty() ? name + "." : "";
      parent_indent_ = indent;
    }
    // A command keeps its quotes for the shell.
    const std::string_view meant = name == "credential_process" ? value : unquoted(value);
    if (!meant.empty()) (*section_)[parent_ + name] = meant;
    return {};
  }

  [[nodiscard]] const IniFile& file() const { return file_; }

 private:
  IniFile file_;
  IniSection* section_ = nullptr;
  std::string parent_;
  std::size_t parent_indent_ = 0;
};

}  // namespace

Result<IniFile> parse_ini(std::string_view bytes, std::string_view name) {
  const std::string text = TRY(decode_text(bytes, name));
  IniParser parser;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    TRY(at(fmt::format("{}:{}", name, ++number), parser.take_line(line)));
  }
  return parser.file();
}

}  // namespace tuppence
