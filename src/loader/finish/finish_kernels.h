// The loops of a finish, once for each instruction set. All give identical bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tuppence {

struct Blend {
  float own_share;
  float other_share;
  bool is_rounded;  ///< To the nearest whole number.
};

/// None touches memory past the end of what it is given, which may be another thread's.
struct FinishKernels {
  std::string_view name;

  void (*widen)(const std::uint8_t* levels, std::span<float> out);

  /// The values must be whole levels.
  void (*normalize)(std::span<float> values, float mean, float std);
  void (*blend)(std::span<float> own, const float* other, Blend blend);

  /// Green is `plane` values after red, and blue as far after green.
  void (*interleave)(std::span<const float> red, std::size_t plane, float* out);

  /// The values must be whole levels.
  void (*to_uint8)(std::span<const float> values, std::uint8_t* out);

  /// It may write past the caches: call hwy::FlushStream before another thread reads.
  void (*to_float32)(std::span<const float> values, float* out);

  /// These two round to the nearest, and a tie to even, as torch does.
  void (*to_float16)(std::span<const float> values, std::uint16_t* out);
  void (*to_bfloat16)(std::span<const float> values, std::uint16_t* out);
};

/// Plain loops that define the result.
extern const FinishKernels kReferenceFinishKernels;

/// Those that this CPU can run, fastest first.
const std::vector<FinishKernels>& usable_finish_kernels();

}  // namespace tuppence
