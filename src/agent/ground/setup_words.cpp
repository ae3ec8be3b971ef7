#include "agent/ground/setup_words.h"

#include <array>
#include <cctype>
#include <functional>
#include <vector>

#include "agent/ground/variables.h"
#include "base/file.h"
#include "base/text.h"

namespace tuppence {
namespace {

/// Which files these read cannot be told from their arguments.
constexpr std::array kBuildTools{"make", "cmake", "ninja", "meson", "bazel", "cargo", "setup.py"};

bool is_in_identifier(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool is_in_word(char c) {
  return std::string_view(" \t\r\"'`()[],=:<>").find(c) == std::string_view::npos;
}

bool is_in_command(char c) { return c != '\n' && c != ';' && c != '&' && c != '|'; }

std::vector<std::string_view> runs_of(std::string_view text, bool (*belongs)(char)) {
  std::vector<std::string_view> runs;
  for (const auto* start = text.begin(); start != text.end();) {
    const auto* end = std::find_if_not(start, text.end(), belongs);
    if (end != start) runs.emplace_back(start, end);
    start = std::find_if(end, text.end(), belongs);
  }
  return runs;
}

/// Replaces each $NAME and ${NAME}.
std::string filled_in(std::string_view word,
                      const std::function<std::string(const std::string&)>& value) {
  const auto parts = split(word, '$');
  std::string text(parts.front());
  for (std::string_view part : std::span(parts).subspan(1)) {
    if (part.starts_with('{')) part.remove_prefix(1);
    const std::string name(part.begin(), std::ranges::find_if_not(part, is_in_identifier));
    part.remove_prefix(name.size());
    if (part.starts_with('}')) part.remove_prefix(1);
    text.append(value(name)).append(part);
  }
  return text;
}

/// "a" for "x/a", "x/a/" and "x/a/*". A variable may stand for anything.
std::string last_name(std::string_view word) {
  if (word == "*" || word == "./*" || word == "$PWD" || word == "${PWD}") return ".";
  const std::string pattern = filled_in(word, [](const auto& /*name*/) { return "*"; });
  std::string name;
  for (const std::string_view part : split(pattern, '/')) {
    if (part.find_first_not_of('*') != std::string_view::npos) name = part;
  }
  return name == ".." ? "." : name;
}

void add_name(std::string_view word, Language language, Mentions& mentions) {
  const std::string name = last_name(word);
  if (name.empty() || (language == Language::kPython && name == ".")) return;
  if (name.find_first_of("*?") == std::string::npos) {
    mentions.names.insert(name);
  } else if (language == Language::kShell || name.starts_with("*.")) {
    mentions.wildcards.insert(name);
  }
  if (language == Language::kShell && contains(kBuildTools, name)) mentions.names.insert(".");
}

void add_path(std::string_view word, const Environment& environment, Mentions& mentions) {
  const std::string path =
      filled_in(word.starts_with("~/") ? fmt::format("$HOME{}", word.substr(1)) : word,
                [&](const std::string& name) { return value_of(environment, name, "?"); });
  const bool is_url = path.starts_with("//");
  if (path.starts_with('/') && !is_url) mentions.paths.insert(fs::path(path).lexically_normal());
}

void add_modules(std::string_view word, Mentions& mentions) {
  for (const std::string_view part : runs_of(word, is_in_identifier)) {
    mentions.names.emplace(part);
    mentions.names.insert(fmt::format("{}.py", part));
  }
}

void add_command(std::string_view command, Language language, const Environment& environment,
                 Mentions& mentions) {
  if (trim(command).starts_with('#')) return;
  const auto words = runs_of(command, is_in_word);
  const bool imports = contains(words, "import");
  std::string_view before;
  for (const std::string_view word : words) {
    const bool is_source = word == "." && before.empty() && trim(command).starts_with(". ");
    if (!is_source) add_name(word, language, mentions);
    if (imports || before == "-m") add_modules(word, mentions);
    add_path(word, environment, mentions);
    before = word;
  }
}

}  // namespace

Mentions mentions_in(std::string_view text, Language language, const Environment& environment) {
  Mentions mentions;
  for (const std::string_view command : runs_of(text, is_in_command)) {
    add_command(command, language, environment, mentions);
  }
  for (const std::string_view identifier : runs_of(text, is_in_identifier)) {
    const auto variable = environment.find(std::string(identifier));
    if (variable == environment.end() || !mentions.variables.insert(variable->first).second)
      continue;
    add_command(variable->second, Language::kShell, environment, mentions);
  }
  return mentions;
}

}  // namespace tuppence
