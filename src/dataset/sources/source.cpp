#include "dataset/sources/source.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "net/http.h"

namespace tuppence {

SourceItem SourceItem::refused(std::string path, Error reason) {
  const std::uint64_t stamp = checksum(path + reason.message);
  return {.path = std::move(path), .stamp = stamp, .load = [reason = std::move(reason)] {
            return Result<Sample>(reason);
          }};
}

bool is_litter(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view part) {
    const std::string name = to_lower(part);
    return (name.starts_with('.') && name != "." && name != "..") || name == "thumbs.db" ||
           name == "desktop.ini" || name == "__macosx" || name == "@eadir";
  });
}

std::string key_of_path(std::string_view path) {
  std::string key(path);
  if (!contains(key, '/')) std::ranges::replace(key, '\\', '/');
  while (key.starts_with("./")) key.erase(0, 2);
  return key;
}

std::string class_of_folder(std::string_view name) {
  const bool is_fit = is_utf8(name) && name.find_first_of("\r\n") == std::string_view::npos;
  return is_fit ? std::string(name) : percent_encode(name, "/ ");
}

}  // namespace tuppence
