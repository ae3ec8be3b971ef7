// Highway includes this file once for each instruction set. Each loop does the whole vectors, and
// leaves the rest to its reference.

#include "loader/finish/finish_kernels.h"

#include <algorithm>

#include "image/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loader/finish/finish_kernels.cpp"
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tuppence::HWY_NAMESPACE {
// Highway's emulation would gain nothing, and cuts a float16 short where the hardware rounds it.
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::RebindToUnsigned<decltype(kFloats)> kBits;
constexpr hn::Rebind<std::uint8_t, decltype(kFloats)> kLevels;
constexpr hn::Rebind<std::uint16_t, decltype(kFloats)> kShorts;
constexpr hn::Rebind<hwy::float16_t, decltype(kFloats)> kHalves;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

void widen(const std::uint8_t* levels, std::span<float> out) {
  std::size_t i = 0;
  for (; i + kLanes <= out.size(); i += kLanes) {
    const auto ints = hn::PromoteTo(kInts, hn::LoadU(kLevels, levels + i));
    hn::StoreU(hn::ConvertTo(kFloats, ints), kFloats, &out[i]);
  }
  kReferenceFinishKernels.widen(levels + i, out.subspan(i));
}

void normalize(std::span<float> values, float mean, float std) {
  // 1/255 in two parts. A level times the first is exact, so the sum rounds as level / 255 does,
  // and one of the two slow divisions is spared.
  const auto high = hn::Set(kFloats, 257.0F / 65536);
  const auto low = hn::Set(kFloats, static_cast<float>(1.0 / 255 - 257.0 / 65536));
  std::size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const auto level = hn::LoadU(kFloats, &values[i]);
    const auto centred = level * high + level * low - hn::Set(kFloats, mean);
    hn::StoreU(centred / hn::Set(kFloats, std), kFloats, &values[i]);
  }
  kReferenceFinishKernels.normalize(values.subspan(i), mean, std);
}

void blend(std::span<float> own, const float* other, Blend blend) {
  std::size_t i = 0;
  for (; i + kLanes <= own.size(); i += kLanes) {
    const auto sum = hn::LoadU(kFloats, other + i) * hn::Set(kFloats, blend.other_share) +
                     hn::LoadU(kFloats, &own[i]) * hn::Set(kFloats, blend.own_share);
    hn::StoreU(blend.is_rounded ? hn::Round(sum) : sum, kFloats, &own[i]);
  }
  kReferenceFinishKernels.blend(own.subspan(i), other + i, blend);
}

void interleave(std::span<const float> red, std::size_t plane, float* out) {
  std::size_t i = 0;
  for (; i + kLanes <= red.size(); i += kLanes) {
    const float* first = &red[i];
    hn::StoreInterleaved3(hn::LoadU(kFloats, first), hn::LoadU(kFloats, first + plane),
                          hn::LoadU(kFloats, first + 2 * plane), kFloats, out + 3 * i);
  }
  kReferenceFinishKernels.interleave(red.subspan(i), plane, out + 3 * i);
}

void to_uint8(std::span<const float> values, std::uint8_t* out) {
  std::size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const auto ints = hn::NearestInt(hn::LoadU(kFloats, &values[i]));
    hn::StoreU(hn::DemoteTo(kLevels, ints), kLevels, out + i);
  }
  kReferenceFinishKernels.to_uint8(values.subspan(i), out + i);
}

/// A batch of these is larger than the caches, so reading each line before writing it is a waste.
void to_float32(std::span<const float> values, float* out) {
  const std::size_t past_boundary = reinterpret_cast<std::uintptr_t>(out) / sizeof(float) % kLanes;
  std::size_t i = std::min((kLanes - past_boundary) % kLanes, values.size());
  kReferenceFinishKernels.to_float32(values.first(i), out);
  for (; i + kLanes <= values.size(); i += kLanes) {
    hn::Stream(hn::LoadU(kFloats, &values[i]), kFloats, out + i);
  }
  kReferenceFinishKernels.to_float32(values.subspan(i), out + i);
}

void to_float16(std::span<const float> values, std::uint16_t* out) {
  std::size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const auto halves = hn::DemoteTo(kHalves, hn::LoadU(kFloats, &values[i]));
    hn::StoreU(hn::BitCast(kShorts, halves), kShorts, out + i);
  }
  kReferenceFinishKernels.to_float16(values.subspan(i), out + i);
}

void to_bfloat16(std::span<const float> values, std::uint16_t* out) {
  std::size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const auto bits = hn::BitCast(kBits, hn::LoadU(kFloats, &values[i]));
    const auto is_odd = hn::ShiftRight<16>(bits) & hn::Set(kBits, 1);
    const auto rounded = hn::ShiftRight<16>(bits + hn::Set(kBits, 0x7FFF) + is_odd);
    hn::StoreU(hn::DemoteTo(kShorts, hn::BitCast(kInts, rounded)), kShorts, out + i);
  }
  kReferenceFinishKernels.to_bfloat16(values.subspan(i), out + i);
}

constexpr FinishKernels kFinishKernels{HWY_STR(HWY_NAMESPACE),
                                       widen,
                                       normalize,
                                       blend,
                                       interleave,
                                       to_uint8,
                                       to_float32,
                                       to_float16,
                                       to_bfloat16};

}  // namespace
#endif
}  // namespace tuppence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tuppence {

const std::vector<FinishKernels>& usable_finish_kernels() {
  static const auto usable = [] {
    std::vector<FinishKernels> kernels;
#if HWY_TARGETS & HWY_AVX3
    if (best_instruction_set() >= InstructionSet::kAvx512)
      kernels.push_back(N_AVX3::kFinishKernels);
#endif
#if HWY_TARGETS & HWY_AVX2
    if (best_instruction_set() >= InstructionSet::kAvx2) kernels.push_back(N_AVX2::kFinishKernels);
#endif
#if HWY_TARGETS & HWY_NEON
    kernels.push_back(N_NEON::kFinishKernels);
#endif
    kernels.push_back(kReferenceFinishKernels);
    return kernels;
  }();
  return usable;
}

}  // namespace tuppence
#endif
