#include <algorithm>
#include <bit>
#include <cmath>

#include "loader/finish/finish_kernels.h"

namespace tuppence {
namespace {

void widen(const std::uint8_t* levels, std::span<float> out) {
  std::copy_n(levels, out.size(), out.begin());
}

void normalize(std::span<float> values, float mean, float std) {
  for (float& value : values) value = (value / 255 - mean) / std;
}

void blend(std::span<float> own, const float* other, Blend blend) {
  for (float& value : own) {
    value = *other++ * blend.other_share + value * blend.own_share;
    if (blend.is_rounded) value = std::nearbyint(value);
  }
}

void interleave(std::span<const float> red, std::size_t plane, float* out) {
  for (const float& first : red) {
    for (const std::size_t channel : {0, 1, 2}) *out++ = (&first)[channel * plane];
  }
}

void to_uint8(std::span<const float> values, std::uint8_t* out) {
  for (const float value : values) *out++ = static_cast<std::uint8_t>(value);
}

void to_float32(std::span<const float> values, float* out) { std::ranges::copy(values, out); }

/// Drops the lowest bits, rounding to the nearest and a tie to even.
std::uint32_t shorten(std::uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

std::uint32_t float16_of_magnitude(float magnitude) {
  constexpr std::uint32_t kInfinity = 0x7C00;
  constexpr std::uint32_t kNan = 0x7E00;
  constexpr std::uint32_t kBiasChange = (127 - 15) << 23;
  if (std::isnan(magnitude)) return kNan;
  if (magnitude < 0x1p-14F) return static_cast<std::uint32_t>(std::nearbyint(magnitude * 0x1p24F));
  return std::min(shorten(std::bit_cast<std::uint32_t>(magnitude) - kBiasChange, 13), kInfinity);
}

void to_float16(std::span<const float> values, std::uint16_t* out) {
  for (const float value : values) {
    *out++ = float16_of_magnitude(std::abs(value)) | (std::signbit(value) ? 0x8000 : 0);
  }
}

void to_bfloat16(std::span<const float> values, std::uint16_t* out) {
  for (const float value : values) *out++ = shorten(std::bit_cast<std::uint32_t>(value), 16);
}

}  // namespace

const FinishKernels kReferenceFinishKernels{"reference", widen,      normalize,
                                            blend,       interleave, to_uint8,
                                            to_float32,  to_float16, to_bfloat16};

}  // namespace tuppence
