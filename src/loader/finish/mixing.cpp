#include "loader/finish/mixing.h"

#include <cmath>
#include <numbers>

#include "image/chance.h"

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

}  // namespace

Result<> Mixer::check() const {
  if (alpha <= 0) return bad_input("alpha must be above 0, not {}", alpha);
  TRY(check_probability(p));
  if (num_classes && *num_classes < 1) return bad_input("num_classes must be at least 1");
  return {};
}

Result<> Mixing::check() const {
  for (const Mixer& mixer : choices) {
    if (mixer.num_classes != choices.front().num_classes) {
      return bad_input("its transforms must have the same num_classes");
    }
  }
  return check_weights(weights, choices.size());
}

Mix Mixing::draw(Size picture, std::uint64_t batch_seed) const {
  Random random{batch_seed};
  const Mixer& mixer = choices[draw_index(weights, random)];
  if (random.uniform() >= mixer.p) return {};
  const double own_share = draw_share(mixer.alpha, random);
  return mixer.kind == MixKind::kCutMix ? draw_cut(own_share, picture, random) : Mix{own_share};
}

}  // namespace tuppence
