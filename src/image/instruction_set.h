// Which vector instructions this CPU has. Highway can tell too, but only through libhwy, which
// Debian ships only as a shared library.
#pragma once

#include <cstdint>

namespace tuppence {

/// A CPU that has one has those before it. On arm64 the baseline has NEON.
enum class InstructionSet : std::uint8_t { kBaseline, kSse4, kAvx2, kAvx512 };

inline InstructionSet best_instruction_set() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("sse4.2")) return InstructionSet::kBaseline;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
    return InstructionSet::kSse4;
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
  return has_avx512 ? InstructionSet::kAvx512 : InstructionSet::kAvx2;
#else
  return InstructionSet::kBaseline;
#endif
}

}  // namespace tuppence
