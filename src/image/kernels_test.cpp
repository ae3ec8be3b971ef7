#include "image/kernels.h"

#include <numeric>

#include "base/base_testing.h"

namespace tuppence {
namespace {

TEST(Kernels, ConvertEveryChromaAsTheReferenceDoes) {
  using Row = std::array<std::uint8_t, 256 + kKernelSlack>;
  Row blue{};
  std::iota(blue.begin(), blue.end(), 0);
  for (int level = 0; level < 256; ++level) {
    for (const int lightness : {0, 128, 255}) {
      Row luma;
      Row red;
      luma.fill(lightness);
      red.fill(level);
      const auto convert = [&](const Kernels& kernels) {
        std::array<Row, kChannels> out{};
        kernels.ycc_to_rgb({luma.data(), blue.data(), red.data()}, 256,
                           {out[0].data(), out[1].data(), out[2].data()});
        return out;
      };
      for (const Kernels& kernels : usable_kernels()) {
        ASSERT_EQ(convert(kernels), convert(kReferenceKernels)) << kernels.name;
      }
    }
  }
}

}  // namespace
}  // namespace tuppence
