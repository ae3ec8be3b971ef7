#include "dataset/dataset_uri.h"

#include "base/digest.h"
#include "base/folder.h"
#include "base/text.h"

namespace tuppence {
namespace {

constexpr std::string_view kLatest = "latest";

/// Takes off what follows the last `mark`, unless that is part of a folder's name.
std::optional<std::string_view> take_suffix(std::string_view& uri, char mark) {
  const auto at = uri.rfind(mark);
  if (at == std::string_view::npos || contains(uri.substr(at), '/') || is_folder(uri)) {
    return std::nullopt;
  }
  const std::string_view suffix = uri.substr(at + 1);
  uri = uri.substr(0, at);
  return suffix;
}

}  // namespace

Result<DatasetUri> DatasetUri::parse(std::string_view uri) {
  DatasetUri parsed;
  std::string_view unsplit = uri;
  if (const auto text = take_suffix(unsplit, '#'); text && contains(*text, '=')) {
    parsed.split = TRY(Split::parse(*text));
    uri = unsplit;
  }
  const auto version = take_suffix(uri, '@');
  if (version && version->empty()) return bad_input("{}@ has no version after the @", uri);
  if (version && version != kLatest) parsed.version = *version;
  parsed.location = uri;
  return parsed;
}

Result<DatasetUri> DatasetUri::parse_whole(std::string_view uri) {
  DatasetUri parsed = TRY(parse(uri));
  if (!parsed.split) return parsed;
  return bad_input("{} is a split, and this takes a whole dataset", uri)
      .with_remedy("Leave out the # and what follows it.");
}

std::optional<int> version_number_in(std::string_view version) {
  return version.starts_with('v') ? parse_number<int>(version.substr(1)) : std::nullopt;
}

bool is_digest_prefix(std::string_view version) { return version.size() >= 8 && is_hex(version); }

Result<> check_tag_name(std::string_view name) {
  const bool is_word = !name.empty() && name.size() <= 100 && !name.starts_with('.') &&
                       to_lower(name).find_first_not_of(
                           "abcdefghijklmnopqrstuvwxyz0123456789_.-") == std::string::npos;
  if (is_word && name != kLatest && !version_number_in(name) && !is_digest_prefix(name)) return {};
  return bad_input("'{}' cannot be a tag", name)
      .with_remedy(
          "Use letters, digits, '.', '_' and '-'. Do not use 'latest', a version number such as "
          "v3, or 8 or more hexadecimal digits alone.");
}

}  // namespace tuppence
