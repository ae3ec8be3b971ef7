#include "catalog/gpu_names.h"

#include "base/text.h"

namespace tuppence {
namespace {

/// Whether some run of neighbouring words spells `part`.
bool is_spelt_by(std::string_view part, const std::vector<std::string_view>& words) {
  for (auto first = words.begin(); first != words.end(); ++first) {
    std::string run;
    for (auto word = first; word != words.end(); ++word) {
      if (run.append(*word) == part) return true;
    }
  }
  return false;
}

}  // namespace

bool gpu_name_matches(std::string_view name, std::string_view model) {
  std::string wanted = to_lower(name);
  std::erase(wanted, ' ');
  std::string spaced = to_lower(model);
  std::ranges::replace(spaced, '-', ' ');
  const auto words = split(spaced, ' ');
  return std::ranges::all_of(split(wanted, '-'),
                             [&](std::string_view part) { return is_spelt_by(part, words); });
}

}  // namespace tuppence
