#include "image/transforms.h"

namespace tuppence {

Result<> RandomApply::check() const { return check_probability(p); }

Result<> RandomApply::apply(Edits& edits, Random& random) const {
  if (random.uniform() >= p) return {};
  for (const Transform& transform : transforms) TRY(transform.apply(edits, random));
  return {};
}

}  // namespace tuppence
