// Has the compiler vectorise a plain loop once for each instruction set. It may neither reorder
// nor fuse floating-point operations, so all of them give the same bytes.
#pragma once

#include "image/instruction_set.h"

namespace tuppence {

#ifdef __x86_64__

namespace detail {

template <auto kLoop, class... Args>
[[gnu::flatten, gnu::target("avx512bw,avx512vl,avx512dq")]] auto with_avx512(Args... args) {
  return kLoop(args...);
}

template <auto kLoop, class... Args>
[[gnu::flatten, gnu::target("avx2")]] auto with_avx2(Args... args) {
  return kLoop(args...);
}

}  // namespace detail

#endif

/// Calls `kLoop(args...)`. They go by value, or each store of a byte might have changed them.
template <auto kLoop, class... Args>
[[gnu::flatten]] auto vectorised([[maybe_unused]] InstructionSet instructions, Args... args) {
#ifdef __x86_64__
  if (instructions == InstructionSet::kAvx512) return detail::with_avx512<kLoop>(args...);
  if (instructions == InstructionSet::kAvx2) return detail::with_avx2<kLoop>(args...);
#endif
  return kLoop(args...);
}

}  // namespace tuppence
