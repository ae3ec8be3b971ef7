#include "image/transforms.h"

namespace tuppence {

Result<> RandomAdjust::check() const {
  const auto [adjustment, amount] = adjust;
  if (adjustment == Adjustment::kPosterize && (amount < 1 || amount > 8)) {
    return bad_input("bits must be from 1 to 8, not {}", amount);
  }
  if (adjustment == Adjustment::kSharpness && (amount < 0 || amount > kGreatestFactor)) {
    return bad_input("sharpness_factor must be from 0 to {}, not {}", kGreatestFactor, amount);
  }
  return check_probability(p);
}

Result<> RandomAdjust::apply(Edits& edits, Random& random) const {
  if (random.uniform() < p) edits.add(adjust);
  return {};
}

}  // namespace tuppence
