// Says what held a bench back.
#pragma once

#include <cstdint>
#include <string>

#include "base/names.h"
#include "loader/bench.h"

namespace tuppence {

enum class Limit : std::uint8_t { kFetch, kHandOver, kOtherWork, kThreads, kCpus };
inline constexpr auto kLimitNames =
    names_of<Limit>("fetch", "hand_over", "other_work", "threads", "cpus");

struct Bottleneck {
  Limit limit;
  std::string text;  ///< A sentence, and then any remedies.
};

Bottleneck find_limit(const BenchResult& result);

}  // namespace tuppence
