#include "image/transforms.h"

namespace tuppence {

Result<> RandomFlip::check() const { return check_probability(p); }

Result<> RandomFlip::apply(Edits& edits, Random& random) const {
  if (random.uniform() < p) edits.add(is_vertical ? Flip::kVertical : Flip::kHorizontal);
  return {};
}

}  // namespace tuppence
