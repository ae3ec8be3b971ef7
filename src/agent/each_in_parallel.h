// Makes several calls to a store at once.
#pragma once

#include <mutex>

#include "base/error.h"
#include "base/parallel.h"

namespace tuppence {

/// Begins no more work after a failure.
template <class Work>
Result<> each_in_parallel(std::size_t count, const Work& work) {
  constexpr int kThreads = 8;  // Each may hold parts of a large file in memory.
  std::mutex mutex;
  Result<> outcome;
  parallel_for(count, kThreads, [&](std::size_t i) {
    if (const std::scoped_lock lock(mutex); !outcome) return;
    const Result<> done = work(i);
    if (const std::scoped_lock lock(mutex); outcome) outcome = done;
  });
  return outcome;
}

}  // namespace tuppence
