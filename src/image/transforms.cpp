#include "image/transforms.h"

namespace tuppence {

Result<> check_output_size(Size size) {
  if (size.width < 1 || size.height < 1) return bad_input("size must be at least 1");
  return check_pixel_limit(size);
}

}  // namespace tuppence
