// Highway includes this file once for each instruction set.

#include "image/kernels.h"

#include <algorithm>
#include <array>
#include <bit>

#include "image/instruction_set.h"
#include "image/jpeg/lanes.h"
#include "image/kernels/constants.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/kernels.cpp"
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tuppence::HWY_NAMESPACE {
#if HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;

#include "image/kernels/pairs-inl.h"
// These use the one above.
#include "image/kernels/colour-inl.h"
#include "image/kernels/dct-inl.h"
#include "image/kernels/huffman-inl.h"
#include "image/kernels/resize-inl.h"

[[maybe_unused]] constexpr Kernels kKernels{
    HWY_STR(HWY_NAMESPACE), take_shortcuts, inverse_dct, upsample, ycc_to_rgb, interleave,
    part_channels,          resize_across,  resize_down};

#endif
}  // namespace tuppence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tuppence {

const std::vector<Kernels>& usable_kernels() {
  static const auto usable = [] {
    std::vector<Kernels> kernels;
#if HWY_TARGETS & HWY_AVX3
    if (best_instruction_set() >= InstructionSet::kAvx512) kernels.push_back(N_AVX3::kKernels);
#endif
#if HWY_TARGETS & HWY_AVX2
    if (best_instruction_set() >= InstructionSet::kAvx2) kernels.push_back(N_AVX2::kKernels);
#endif
#if HWY_TARGETS & HWY_SSE4
    if (best_instruction_set() >= InstructionSet::kSse4) kernels.push_back(N_SSE4::kKernels);
#endif
#if HWY_STATIC_TARGET != HWY_SCALAR
    kernels.push_back(HWY_STATIC_DISPATCH(kKernels));
#endif
    kernels.push_back(kReferenceKernels);
    return kernels;
  }();
  return usable;
}

}  // namespace tuppence
#endif
