// Work on several threads, where any piece may fail.
#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <optional>

#include "base/error.h"
#include "base/parallel.h"

namespace tuppence {

/// As parallel_for, with a `work` that returns a Result. No piece begins after one has failed.
template <class Work>
Result<> try_parallel_for(std::size_t count, int threads, const Work& work) {
  std::mutex mutex;
  Result<> outcome;
  std::atomic<bool> has_failed = false;
  parallel_for(count, threads, [&](std::size_t i) {
    if (has_failed) return;
    Result<> done = work(i);
    if (done) return;
    const std::scoped_lock lock(mutex);
    if (!has_failed.exchange(true)) outcome = std::move(done);
  });
  return outcome;
}

/// Gives the value of each `make(i)` to `take`, in order and on this thread, while up to `ahead`
/// later ones are being made. Each gets a new thread, so it should be worth milliseconds.
template <class Make, class Take>
Result<> make_ahead(std::size_t count, std::size_t ahead, const Make& make, const Take& take) {
  std::deque<std::future<decltype(make(count))>> under_way;
  for (std::size_t started = 0; started < count || !under_way.empty(); under_way.pop_front()) {
    while (started < count && under_way.size() <= ahead) {
      under_way.push_back(std::async(std::launch::async, std::cref(make), started++));
    }
    TRY(take(TRY(under_way.front().get())));
  }
  return {};
}

}  // namespace tuppence
