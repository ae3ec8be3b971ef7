// The threads that fetch a remote dataset's samples ahead of the ones that decode them.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>
#include <vector>

#include "loader/fetch_plan.h"
#include "loader/order.h"

namespace tuppence {

/// Safe from any thread.
class ReadAhead {
 public:
  /// `dataset` must outlive it.
  ReadAhead(const Dataset& dataset, StepCursor steps);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// See StepCursor::enter_epoch.
  void enter_epoch(std::uint64_t epoch);

  /// Blocks until the sample has come. Call it once for each sample of each step, roughly in order.
  Result<StoredSample> take(std::uint64_t sample, const std::stop_token& stop);

 private:
  struct Held {
    int uses = 0;
    std::optional<Result<StoredSample>> sample;  ///< Absent until it has come.
  };

  [[nodiscard]] std::uint64_t weight_of(std::uint64_t sample) const;
  void plan();
  void fetch(const std::stop_token& stop);

  const Dataset& dataset_;

  std::mutex mutex_;
  std::condition_variable_any has_request_;
  std::condition_variable_any has_come_;
  StepCursor steps_;
  FetchPlan plan_;
  std::deque<IndexRange> requests_;
  std::unordered_map<std::uint64_t, Held> held_;

  std::vector<std::jthread> threads_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace tuppence
