// Turns class folders of pictures into a dataset version.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/class_folders.h"
#include "dataset/dataset_writer.h"

namespace tuppence {

struct PackOptions {
  int threads = 1;
  bool strict = false;  ///< Fail at a picture that cannot be read, instead of skipping it.
  ShardSizes shard_sizes;
  std::function<void(std::size_t done, std::size_t files)> on_progress;
};

struct Packed {
  std::string uri;
  Version version;
  Manifest manifest;
  std::vector<SkippedFile> skipped;
};

/// Decodes every picture to the end, so that damage shows now and not hours into a job, and stores
/// its original bytes. The result does not depend on the number of threads.
Result<Packed> pack(const fs::path& source, std::string_view uri, const PackOptions& options);

}  // namespace tuppence
