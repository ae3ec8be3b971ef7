#include "image/transforms.h"

namespace tuppence {

Result<> GaussianBlur::check() const {
  constexpr int kLongestKernel = 9999;
  for (const int length : {kernel_size.width, kernel_size.height}) {
    if (length % 2 != 1 || length > kLongestKernel) {
      return bad_input("kernel_size must be odd and from 1 to {}, not {}", kLongestKernel, length);
    }
  }
  if (sigma[0] <= 0 || sigma[0] > sigma[1])
    return bad_input("sigma must be (least, most), above 0");
  return {};
}

Result<> GaussianBlur::apply(Edits& edits, Random& random) const {
  edits.add(Blur{kernel_size, random.uniform(sigma[0], sigma[1])});
  return {};
}

}  // namespace tuppence
