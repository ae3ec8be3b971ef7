// Random numbers: seeded ones that repeat exactly, and unguessable ones.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace tuppence {

/// Scrambles 64 bits so that each input bit affects each output bit (SplitMix64's finalizer).
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// SplitMix64. The distributions of <random> differ between standard libraries, and a job must
/// draw the same numbers wherever it resumes.
class Random {
 public:
  /// Each list of keys gives a stream of its own.
  constexpr Random(std::initializer_list<std::uint64_t> keys) {
    for (const std::uint64_t key : keys) state_ = mix((state_ + kGoldenRatio) ^ key);
  }

  constexpr std::uint64_t next() { return mix(state_ += kGoldenRatio); }

  /// In [low, high).
  constexpr double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
  }

  /// In [0, bound). The bias is below 2^-32.
  constexpr int below(int bound) { return static_cast<int>(next() % static_cast<unsigned>(bound)); }

 private:
  static constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

  std::uint64_t state_ = 0;
};

/// Hexadecimal digits from the kernel's generator, fit for a password.
std::string random_hex(std::size_t digits);

}  // namespace tuppence
