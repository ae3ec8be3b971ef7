#include "planner/roofline.h"

#include <algorithm>

namespace tuppence {
namespace {

// One hardware thread of a recent server, with AVX2.
constexpr double kCpuTflops = 0.05;
constexpr double kCpuMemoryGbPerS = 8;

/// What Python and the kernel launches take of a step, however fast the device.
constexpr double kLeastStepSeconds = 0.005;

// Judgements, not fitted intervals.
constexpr double kLikeHardwareUncertainty = 1.6;
constexpr double kCpuToGpuUncertainty = 4;

struct Peaks {
  double tflops = 0;
  double memory_gb_per_s = 0;
};

std::optional<Peaks> peaks_of(const Machine& machine, const Catalog& catalog) {
  if (machine.gpus.empty())
    return Peaks{machine.cpus * kCpuTflops, machine.cpus * kCpuMemoryGbPerS};
  const auto spec = catalog.spec_of(machine.gpus.front());
  if (!spec) return std::nullopt;
  const auto count = static_cast<double>(machine.gpus.size());
  return Peaks{count * spec->fp32_tflops, count * spec->memory_gb_per_s};
}

}  // namespace

std::optional<Slowdown> roofline(const Measurement& measured, const Machine& target,
                                 const Catalog& catalog) {
  const auto here = peaks_of(measured.used, catalog);
  const auto there = peaks_of(target, catalog);
  if (!here || !there) return std::nullopt;

  const double scaled =
      (here->tflops / there->tflops + here->memory_gb_per_s / there->memory_gb_per_s) / 2;
  // With no steps to go by, there is no telling what a faster device would speed up.
  const double floor =
      measured.steps_per_s ? std::min(1.0, kLeastStepSeconds * *measured.steps_per_s) : 1;
  const bool is_like = measured.used.gpus.empty() == target.gpus.empty();
  return Slowdown{std::max(scaled, floor),
                  is_like ? kLikeHardwareUncertainty : kCpuToGpuUncertainty};
}

}  // namespace tuppence
