#include "loader/bench_limit.h"

#include <algorithm>

#include "base/text.h"

namespace tuppence {
namespace {

constexpr double kLargeShare = 1.0 / 3;
constexpr double kNearlyAll = 0.8;
constexpr Bytes kLargePicture{500'000};  // Several times the usual one of ImageNet.

Bottleneck limit_of_fetching(const BenchResult& result) {
  const double percent = 100 * result.share_of(result.stats.fetch);
  if (!result.is_remote) {
    return {Limit::kFetch,
            fmt::format("Reading limits it, with {:.0f}% of the threads' time. More threads may "
                        "hide a slow disk's delays.",
                        percent)};
  }
  return {Limit::kFetch,
          fmt::format("Fetching limits it: the threads wait for the store {:.0f}% of the time. "
                      "Run nearer to it, or fill the disk cache with: tuppence data stage",
                      percent)};
}

std::string ways_to_decode_less(const BenchResult& result) {
  std::string text;
  if (result.stats.bytes.count / result.stats.samples > kLargePicture.count) {
    text += " The pictures are large, and packing with --max-side would shrink them.";
  }
  if (result.share_with_entry_points() < kNearlyAll) {
    text += " Pictures without entry points cost more: only sequential JPEGs get them.";
  }
  return text;
}

}  // namespace

Bottleneck find_limit(const BenchResult& result) {
  if (result.share_of(result.stats.fetch) > kLargeShare) return limit_of_fetching(result);

  const int usable = std::min(result.threads, result.cpus);
  const double used = to_seconds(result.cpu_time) / to_seconds(result.time);
  if (used < kNearlyAll * usable) {
    if (result.share_of(result.stats.idle) > kLargeShare) {
      return {Limit::kHandOver,
              "Handing batches over limits it: the threads often have nothing to do, as when "
              "batches or epochs are very short."};
    }
    return {Limit::kOtherWork,
            fmt::format("Other work on this machine limits it: it got only {:.1f} of {}.", used,
                        count_of(usable, "CPU"))};
  }
  if (result.threads < result.cpus) {
    return {Limit::kThreads, fmt::format("Decoding on {} limits it, and there are {} CPUs.{}",
                                         count_of(result.threads, "thread"), result.cpus,
                                         ways_to_decode_less(result))};
  }
  return {Limit::kCpus, fmt::format("Decoding limits it, and keeps {} busy.{}",
                                    count_of(result.cpus, "CPU"), ways_to_decode_less(result))};
}

}  // namespace tuppence
