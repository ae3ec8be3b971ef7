#include "loader/finish/finish_json.h"

#include <algorithm>

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Normalize, mean, std);
TUPPENCE_JSON_FIELDS(RandomErasing, p, scale, ratio, value);
TUPPENCE_JSON_FIELDS(Mixer, alpha, p, num_classes);

namespace {

struct Choice {
  std::vector<Json> transforms;
  std::optional<std::vector<double>> p;
};

TUPPENCE_JSON_FIELDS(Choice, transforms, p);

std::string name_of(const Json& json) { return json.value("transform", ""); }

Result<Mixer> parse_mixer(const Json& json) {
  const auto kind = kMixKindNames.find(name_of(json));
  if (!kind) {
    return bad_input("it cannot choose among these transforms")
        .with_remedy("MixUp and CutMix go only with each other. RandomErasing has a p of its own.");
  }
  auto mixer = TRY(json_as<Mixer>(json));
  mixer.kind = *kind;
  TRY(mixer.check());
  return mixer;
}

Result<Mixing> parse_mixing(const Json& json) {
  if (kMixKindNames.find(name_of(json))) return Mixing{{TRY(parse_mixer(json))}, {1}};
  if (name_of(json) != "RandomChoice") {
    return bad_input("it cannot hold Normalize, RandomErasing, MixUp or CutMix")
        .with_remedy("Put that in the list itself. The last three have a p of their own.");
  }
  const auto [transforms, p] = TRY(json_as<Choice>(json));
  Mixing mixing{.weights = p.value_or(std::vector(transforms.size(), 1.0))};
  mixing.choices.reserve(transforms.size());
  for (const Json& transform : transforms) mixing.choices.push_back(TRY(parse_mixer(transform)));
  return mixing;
}

template <class Step>
Result<> add_checked(Finish& finish, const Step& step) {
  TRY(step.check());
  finish.steps.emplace_back(step);
  return {};
}

}  // namespace

bool belongs_to_finish(const Json& json) {
  const std::string name = name_of(json);
  return name == "Normalize" || name == "RandomErasing" || kMixKindNames.find(name) ||
         std::ranges::any_of(json.value("transforms", std::vector<Json>{}), belongs_to_finish);
}

Result<> add_step(Finish& finish, const Json& json, std::uint64_t stream) {
  const bool is_on_levels = finish.find<Normalize>() == nullptr;
  if (name_of(json) == "Normalize") {
    if (!is_on_levels) return bad_input("it is there twice").with_remedy("Normalize once.");
    return add_checked(finish, TRY(json_as<Normalize>(json)));
  }
  if (name_of(json) == "RandomErasing") {
    auto erasing = TRY(json_as<RandomErasing>(json));
    erasing.is_on_levels = is_on_levels;
    erasing.stream = stream;
    return add_checked(finish, erasing);
  }
  Mixing mixing = TRY(parse_mixing(json));
  mixing.is_on_levels = is_on_levels;
  if (finish.find<Mixing>() != nullptr) {
    return bad_input("a batch can be mixed only once")
        .with_remedy("For one or the other, use RandomChoice([MixUp(), CutMix()]).");
  }
  return add_checked(finish, mixing);
}

}  // namespace tuppence
