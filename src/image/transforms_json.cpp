#include "image/transforms_json.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Size, width, height);
TUPPENCE_JSON_FIELDS(RandomResizedCrop, size, scale, ratio);
TUPPENCE_JSON_FIELDS(RandomHorizontalFlip, p);
TUPPENCE_JSON_FIELDS(Resize, size, short_side, max_size);
TUPPENCE_JSON_FIELDS(CenterCrop, size);

namespace {

template <class Kind>
Result<Transform> parse(const Json& json) {
  const auto transform = TRY(json_as<Kind>(json));
  TRY(transform.check());
  return Transform{transform};
}

}  // namespace

Result<Transform> parse_transform(const Json& json) {
  const std::string name = json.value("transform", "");
  if (name == "CenterCrop") return parse<CenterCrop>(json);
  if (name == "RandomHorizontalFlip") return parse<RandomHorizontalFlip>(json);
  if (name == "RandomResizedCrop") return parse<RandomResizedCrop>(json);
  if (name == "Resize") return parse<Resize>(json);
  return bad_input("there is no such transform");
}

}  // namespace tuppence
