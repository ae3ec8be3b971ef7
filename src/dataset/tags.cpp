#include "dataset/tags.h"

#include "base/json.h"
#include "dataset/dataset_uri.h"
#include "dataset/small_object.h"

namespace tuppence {
namespace {

constexpr int kTagFormat = 1;
constexpr std::string_view kFolder = "tags";

struct Tag {
  int version = 0;
};

TUPPENCE_JSON_FIELDS(Tag, version);

Result<std::string> key_of(std::string_view name) {
  TRY(check_tag_name(name));
  return fmt::format("{}/{}", kFolder, name);
}

}  // namespace

Result<std::optional<int>> find_tag(const Store& store, std::string_view name) {
  const auto tag = read_small_object<Tag>(store, TRY(key_of(name)), kTagFormat);
  if (!tag && tag.error().kind == ErrorKind::kNotFound) return std::nullopt;
  return TRY(tag).version;
}

Result<std::map<std::string, int>> list_tags(const Store& store) {
  std::map<std::string, int> tags;
  for (const ObjectInfo& object : TRY(store.list(kFolder))) {
    const std::string name = object.key.substr(kFolder.size() + 1);
    if (!check_tag_name(name)) continue;
    if (const auto version = TRY(find_tag(store, name))) tags[name] = *version;
  }
  return tags;
}

Result<> set_tag(Store& store, std::string_view name, int version) {
  return store.put(TRY(key_of(name)), encode_stored(Tag{version}, kTagFormat));
}

Result<> remove_tag(Store& store, std::string_view name) {
  const std::string key = TRY(key_of(name));
  if (!TRY(store.has(key))) return not_found("{} has no tag {}", store.uri(), name);
  return store.remove(key);
}

}  // namespace tuppence
