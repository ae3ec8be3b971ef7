#include "image/transforms.h"

namespace tuppence {

Result<> RandomHorizontalFlip::check() const {
  if (p < 0 || p > 1) return bad_input("p must be from 0 to 1, not {}", p);
  return {};
}

void RandomHorizontalFlip::apply(Framing& framing, Random& random) const {
  if (random.uniform() < p) framing.mirror();
}

}  // namespace tuppence
