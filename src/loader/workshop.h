// What a loader's threads work with. It lasts through every change of position.
#pragma once

#include <memory>
#include <vector>

#include "dataset/dataset.h"
#include "loader/buffer_pool.h"
#include "loader/meter.h"
#include "loader/options.h"

namespace tuppence {

struct ViewMemory {
  std::shared_ptr<BufferPool> finished;
  std::shared_ptr<BufferPool> unfinished;  ///< For pictures that wait for mixing or the consumer.
};

struct Workshop {
  std::shared_ptr<const Dataset> dataset;
  LoaderOptions options;  ///< Its order changes only while there is no pipeline.
  std::vector<ViewMemory> memory;
  Meter meter;

  /// If not, a picture that says it was shrunk came so, with masks and boxes that fit it.
  bool is_lossy = false;
};

}  // namespace tuppence
