#include <algorithm>
#include <numeric>

#include "image/transforms.h"

namespace tuppence {
namespace {

double total_of(const std::vector<double>& weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::size_t draw_index(const std::vector<double>& weights, Random& random) {
  double left = random.uniform() * total_of(weights);
  std::size_t index = 0;
  for (; index + 1 < weights.size() && left >= weights[index]; ++index) left -= weights[index];
  return index;
}

}  // namespace

Result<> RandomChoice::check() const {
  if (transforms.empty()) return bad_input("there are no transforms to choose from");
  if (!p) return {};
  if (p->size() != transforms.size()) {
    return bad_input("p has {} weights for {} transforms", p->size(), transforms.size());
  }
  if (std::ranges::min(*p) < 0 || total_of(*p) == 0) {
    return bad_input("p must have no negative weight, and one above 0");
  }
  return {};
}

Result<> RandomChoice::apply(Edits& edits, Random& random) const {
  const std::size_t index =
      p ? draw_index(*p, random) : random.below(static_cast<int>(transforms.size()));
  return transforms[index].apply(edits, random);
}

}  // namespace tuppence
