#include "loader/finish/mixing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random.h"

namespace tuppence {
namespace {

/// Beta(alpha, alpha) is a function of Student's t with 2 alpha degrees of freedom, which has a
/// polar formula (Devroye, "Random variate generation in one line of code").
double draw_share(double alpha, Random& random) {
  const double radius = std::sqrt(std::expm1(-std::log(1 - random.uniform()) / alpha));
  const double t = radius * std::cos(random.uniform(0, 2 * std::numbers::pi));
  const double share = (1 + std::sin(std::atan(t))) / 2;
  // Rounded, so that libm's last bit does not show, and the two shares add up to 1 as floats.
  constexpr double kSteps = 1 << 16;
  return std::rint(share * kSteps) / kSteps;
}

/// The box may reach over the edge, so the share is worked out again from what is left of it.
Mix draw_cut(double own_share, Size picture, Random& random) {
  const double reach = std::sqrt(1 - own_share) / 2;
  const int half_width = static_cast<int>(reach * picture.width);
  const int half_height = static_cast<int>(reach * picture.height);
  const int x = random.below(picture.width);
  const int y = random.below(picture.height);
  const Rect box = Rect{x - half_width, y - half_height, 2 * half_width, 2 * half_height}.overlap(
      Rect::all_of(picture));
  return {1 - static_cast<double>(box.size().area()) / static_cast<double>(picture.area()), box};
}

double total_weight(const std::vector<Mixer>& choices) {
  double total = 0;
  for (const Mixer& mixer : choices) total += mixer.weight;
  return total;
}

const Mixer& choose(const std::vector<Mixer>& choices, Random& random) {
  double left = random.uniform(0, total_weight(choices));
  for (const Mixer& mixer : choices) {
    left -= mixer.weight;
    if (left < 0) return mixer;
  }
  return choices.back();
}

}  // namespace

Result<> Mixer::check() const {
  if (alpha <= 0) return bad_input("alpha must be above 0, not {}", alpha);
  if (p < 0 || p > 1) return bad_input("p must be from 0 to 1, not {}", p);
  if (num_classes && *num_classes < 1) return bad_input("num_classes must be at least 1");
  return {};
}

Result<> Mixing::check() const {
  for (const Mixer& mixer : choices) {
    if (mixer.weight < 0) return bad_input("p must not be negative");
    if (mixer.num_classes != choices.front().num_classes) {
      return bad_input("its transforms must have the same num_classes");
    }
  }
  if (total_weight(choices) == 0) return bad_input("p must not be all 0");
  return {};
}

Mix Mixing::draw(Size picture, std::uint64_t batch_seed) const {
  Random random{batch_seed};
  const Mixer& mixer = choose(choices, random);
  if (random.uniform() >= mixer.p) return {};
  const double own_share = draw_share(mixer.alpha, random);
  return mixer.kind == MixKind::kCutMix ? draw_cut(own_share, picture, random) : Mix{own_share};
}

}  // namespace tuppence
