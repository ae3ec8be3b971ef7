// Highway includes this file once for each instruction set.

#include "image/resize_kernels.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/resize_kernels.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tuppence::HWY_NAMESPACE {
#if HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;

/// Adds `a * weights[0] + b * weights[1]` to each lane of `sum`, where each lane of `pairs` holds
/// a and b as its two halves. On x86 that is a single multiplication.
template <class D, class Pairs>
HWY_INLINE hn::Vec<D> add_pair(D d, hn::Vec<D> sum, Pairs pairs, const std::int16_t* weights) {
  const hn::Repartition<std::int16_t, D> halves;
  std::int32_t both = 0;
  std::memcpy(&both, weights, sizeof both);
  auto rest = hn::Zero(d);
  const auto products = hn::ReorderWidenMulAccumulate(
      d, hn::BitCast(halves, pairs), hn::BitCast(halves, hn::Set(d, both)), hn::Zero(d), rest);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(products, rest));
}

template <class D>
HWY_INLINE void store_rounded(D d, hn::Vec<D> sum, std::uint8_t* out) {
  const hn::Rebind<std::uint8_t, D> bytes;
  const auto rounded = hn::Add(sum, hn::Set(d, 1 << (kWeightBits - 1)));
  hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<kWeightBits>(rounded)), bytes, out);
}

/// One output pixel to a vector, with a channel in each lane. `kCount` is the number of taps if
/// that is known, which unrolls the inner loop, or 0.
template <int kCount>
void across_with(const std::uint8_t* row, const Taps& taps, std::uint8_t* HWY_RESTRICT out) {
  const hn::Full128<std::int32_t> d;
  const hn::Full128<std::uint8_t> bytes;
  const hn::Full64<std::uint8_t> two_pixels;
  alignas(16) static constexpr std::uint8_t kPairByChannel[] = {0, 0x80, 4, 0x80, 1, 0x80, 5, 0x80,
                                                                2, 0x80, 6, 0x80, 3, 0x80, 7, 0x80};
  const auto pair_by_channel = hn::Load(bytes, kPairByChannel);

  const int count = kCount > 0 ? kCount : taps.count;
  const std::int16_t* weights = taps.weights.data();
  for (const int first : taps.first) {
    auto sum = hn::Zero(d);
    HWY_UNROLL(3)
    for (int k = 0; k < count; k += 2) {
      const auto pixels = hn::LoadU(two_pixels, row + (first + k) * kPixelBytes);
      sum = add_pair(d, sum, hn::TableLookupBytesOr0(pixels, pair_by_channel), weights + k);
    }
    store_rounded(d, sum, out);
    weights += count;
    out += kPixelBytes;
  }
}

void across(const std::uint8_t* row, const Taps& taps, std::uint8_t* out) {
  switch (taps.count) {
    case 2: across_with<2>(row, taps, out); break;
    case 4: across_with<4>(row, taps, out); break;
    case 6: across_with<6>(row, taps, out); break;
    default: across_with<0>(row, taps, out); break;
  }
}

/// One pixel to a lane, and a vector for each channel, which parts the channels at no extra cost.
void down(const PixelView& rows, const Taps& taps, int y, const Planes& out) {
  const hn::ScalableTag<std::int32_t> d;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  const hn::Repartition<std::uint16_t, decltype(d)> halves;
  const hn::RebindToUnsigned<decltype(d)> words;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int width = rows.size.width;
  if (width < lanes) {
    kReferenceKernels.down(rows, taps, y, out);
    return;
  }

  const std::int16_t* weights = taps.weights_of(y);
  const auto low_byte = hn::Set(halves, 0xFF);
  for (int next = 0; next < width; next += lanes) {
    const int x = std::min(next, width - lanes);  // The last vector overlaps the one before.
    auto red = hn::Zero(d);
    auto green = hn::Zero(d);
    auto blue = hn::Zero(d);
    for (int k = 0; k < taps.count; k += 2) {
      const int upper = taps.first[y] + k;
      const int lower = std::min(upper + 1, rows.size.height - 1);
      const auto a = hn::BitCast(words, hn::LoadU(bytes, rows.row(upper) + x * kPixelBytes));
      const auto b = hn::BitCast(words, hn::LoadU(bytes, rows.row(lower) + x * kPixelBytes));
      const auto red_green =
          hn::OddEven(hn::BitCast(halves, hn::ShiftLeft<16>(b)), hn::BitCast(halves, a));
      const auto blue_unused =
          hn::OddEven(hn::BitCast(halves, b), hn::BitCast(halves, hn::ShiftRight<16>(a)));
      red = add_pair(d, red, hn::And(red_green, low_byte), weights + k);
      green = add_pair(d, green, hn::ShiftRight<8>(red_green), weights + k);
      blue = add_pair(d, blue, hn::And(blue_unused, low_byte), weights + k);
    }
    store_rounded(d, red, out.row(0, y) + x);
    store_rounded(d, green, out.row(1, y) + x);
    store_rounded(d, blue, out.row(2, y) + x);
  }
}

#endif
}  // namespace tuppence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tuppence {

// Highway's own dispatch lives in libhwy, which Debian ships only as a shared library.
const std::vector<ResizeKernels>& usable_resize_kernels() {
  static const auto usable = [] {
    std::vector<ResizeKernels> kernels;
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq")) {
      kernels.push_back({"AVX-512", N_AVX3::across, N_AVX3::down});
    }
#endif
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
      kernels.push_back({"AVX2", N_AVX2::across, N_AVX2::down});
    }
#endif
#if HWY_STATIC_TARGET != HWY_SCALAR
    kernels.push_back({"baseline", HWY_STATIC_DISPATCH(across), HWY_STATIC_DISPATCH(down)});
#endif
    kernels.push_back(kReferenceKernels);
    return kernels;
  }();
  return usable;
}

}  // namespace tuppence
#endif
