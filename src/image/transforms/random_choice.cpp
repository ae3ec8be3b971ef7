#include "image/transforms.h"

namespace tuppence {

Result<> RandomChoice::check() const {
  if (transforms.empty()) return bad_input("there are no transforms to choose from");
  return p ? check_weights(*p, transforms.size()) : Result<>();
}

Result<> RandomChoice::apply(Edits& edits, Random& random) const {
  const std::size_t index =
      p ? draw_index(*p, random) : random.below(static_cast<int>(transforms.size()));
  return transforms[index].apply(edits, random);
}

}  // namespace tuppence
