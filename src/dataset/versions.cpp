#include "dataset/versions.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "base/json.h"
#include "base/text.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Version, number, manifest);

namespace {

constexpr int kVersionFormat = 1;
constexpr std::string_view kFolder = "versions";

std::string key_of(int number) { return fmt::format("{}/{:08}", kFolder, number); }

std::optional<int> number_in(std::string_view version) {
  return version.starts_with('v') ? parse_number<int>(version.substr(1)) : std::nullopt;
}

Result<std::vector<int>> numbers_newest_first(const Store& store) {
  std::vector<int> numbers;
  for (const ObjectInfo& object : TRY(store.list(kFolder))) {
    if (const auto number = parse_number<int>(object.key.substr(kFolder.size() + 1))) {
      numbers.push_back(*number);
    }
  }
  std::ranges::sort(numbers, std::greater{});
  return numbers;
}

Result<Version> read_version(const Store& store, int number) {
  const std::string key = key_of(number);
  return at(store.uri() + "/" + key, decode_stored<Version>(TRY(store.get(key)), kVersionFormat));
}

}  // namespace

DatasetUri DatasetUri::parse(std::string_view uri) {
  const auto mark = uri.rfind('@');
  if (mark != std::string_view::npos) {
    const std::string location(uri.substr(0, mark));
    const std::string version(uri.substr(mark + 1));
    if (version == "latest") return {location, ""};
    if (number_in(version) || (version.size() >= 8 && is_hex(version))) return {location, version};
  }
  return {std::string(uri), ""};
}

std::string pinned_uri(const Store& store, const Version& version) {
  return store.uri() + "@" + version.manifest.short_hex();
}

Result<Version> find_version(const Store& store, std::string_view wanted) {
  const std::vector<int> numbers = TRY(numbers_newest_first(store));
  if (numbers.empty()) {
    return not_found("there is no dataset at {}", store.uri())
        .with_remedy("Check the path, or make one with: tuppence data pack FOLDER DATASET");
  }
  if (const auto number = number_in(wanted)) {
    if (contains(numbers, *number)) return read_version(store, *number);
  } else {
    for (const int candidate : numbers) {
      Version version = TRY(read_version(store, candidate));
      if (version.manifest.hex().starts_with(wanted)) return version;
    }
  }
  return not_found("{} has no version {}", store.uri(), wanted)
      .with_remedy("Its newest is v{}.", numbers.front());
}

Result<Version> publish_version(Store& store, const Digest& manifest) {
  while (true) {
    const std::vector<int> numbers = TRY(numbers_newest_first(store));
    Version newest = numbers.empty() ? Version{} : TRY(read_version(store, numbers.front()));
    if (newest.manifest == manifest) return newest;

    Version version{newest.number + 1, manifest};
    if (TRY(store.create(key_of(version.number), encode_stored(version, kVersionFormat))))
      return version;
  }
}

}  // namespace tuppence
