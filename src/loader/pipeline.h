// The threads that make batches ahead of the consumer, from one position on, through all epochs.
//
// Threads take one sample at a time, oldest batch first, and write it straight into its place in
// the batch. So all of them work on the first batch, and no sample is copied.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "base/clock.h"
#include "dataset/dataset.h"
#include "image/renderer.h"
#include "loader/batch.h"
#include "loader/buffer_pool.h"
#include "loader/order.h"
#include "loader/read_ahead.h"

namespace tuppence {

struct LoaderOptions {
  Order order;
  bool balance = false;
  bool wants_pictures = true;
  Recipe recipe;
  std::vector<std::string> fields;  ///< The others that a batch holds.
  int threads = 1;
  int prefetch = 3;  ///< How many batches may be under way or waiting.
};

class Pipeline {
 public:
  Pipeline(std::shared_ptr<const Dataset> dataset, const LoaderOptions& options, Position start);

  /// Waits up to `patience` for the next batch, and says whether it is ready.
  bool wait(Duration patience);

  /// Blocks until the next batch is ready.
  Result<Batch> take();

 private:
  /// A batch under way. `mutex_` guards it, but for the pictures, of which each has one writer.
  struct Slot {
    Step step;
    Batch batch;
    std::size_t claimed = 0;
    std::size_t finished = 0;
    std::optional<Error> error;
  };

  void add_slots();
  void follow_consumer();
  Slot* slot_with_work();
  [[nodiscard]] bool front_is_ready() const;
  void work(const std::stop_token& stop);
  Result<> load_sample(Slot& slot, std::size_t place, Renderer& renderer,
                       const std::stop_token& stop);
  Result<> unpack(const StoredSample& stored, Slot& slot, std::size_t place, Renderer& renderer);
  Result<std::byte*> room_for_picture(Slot& slot, std::size_t place, Size size);

  std::shared_ptr<const Dataset> dataset_;
  LoaderOptions options_;
  std::shared_ptr<BufferPool> pool_;
  std::vector<std::uint32_t> field_tags_;
  std::unique_ptr<ReadAhead>
      read_ahead_;  ///< Null for a local dataset, which threads read as they go.

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable has_batch_;
  StepCursor steps_;
  std::deque<Slot> slots_;

  std::vector<std::jthread> threads_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace tuppence
