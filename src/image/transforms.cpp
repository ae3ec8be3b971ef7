#include "image/transforms.h"

namespace tuppence {

Result<> check_output_size(Size size) {
  if (size.width < 1 || size.height < 1) return bad_input("size must be at least 1");
  return check_pixel_limit(size);
}

Result<> Transform::apply(Edits& edits, Random& random) const {
  return std::visit([&](const auto& transform) { return transform.apply(edits, random); }, kind);
}

}  // namespace tuppence
