#include "image/chance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tuppence {
namespace {

double total_of(std::span<const double> weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace

Result<> check_probability(double p) {
  if (p < 0 || p > 1) return bad_input("p must be from 0 to 1, not {}", p);
  return {};
}

Result<> check_weights(std::span<const double> weights, std::size_t choices) {
  if (weights.size() != choices) {
    return bad_input("p has {} weights for {} transforms", weights.size(), choices);
  }
  if (total_of(weights) == 0 || std::ranges::min(weights) < 0) {
    return bad_input("p must have no negative weight, and one above 0");
  }
  return {};
}

std::size_t draw_index(std::span<const double> weights, Random& random) {
  double left = random.uniform() * total_of(weights);
  std::size_t index = 0;
  for (; index + 1 < weights.size() && left >= weights[index]; ++index) left -= weights[index];
  return index;
}

Result<> check_ratio(const Range& ratio) {
  if (ratio[0] > 0 && ratio[0] <= ratio[1]) return {};
  return bad_input("ratio must be (least, most), above 0");
}

std::array<double, 2> draw_sides(Size picture, const Range& scale, const Range& ratio,
                                 Random& random) {
  const double area = static_cast<double>(picture.area()) * random.uniform(scale[0], scale[1]);
  const double shape = std::exp(random.uniform(std::log(ratio[0]), std::log(ratio[1])));
  return {std::rint(std::sqrt(area * shape)), std::rint(std::sqrt(area / shape))};
}

Rect draw_place(Size box, Size picture, Random& random) {
  const int y = random.below(picture.height - box.height + 1);
  const int x = random.below(picture.width - box.width + 1);
  return Rect::all_of(box).moved_by(x, y);
}

}  // namespace tuppence
