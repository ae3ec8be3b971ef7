// Runs the standard job on a dataset as fast as it will go: shuffle, RandomResizedCrop, flip.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "loader/meter.h"

namespace tuppence {

struct BenchSettings {
  std::optional<int> threads;  ///< If absent, a loader's default.
  int batch_size = 64;
  int size = 224;
  Duration time = std::chrono::seconds(5);
};

struct BenchResult {
  std::string uri;
  bool is_remote = false;
  int threads = 1;
  int cpus = 1;  ///< That the process may use.
  double epochs = 0;
  Duration first_batch{};  ///< From before the dataset was opened.
  Bytes peak_memory;       ///< Of the whole process.

  /// These begin once the first batch has come.
  Duration time{};
  Duration cpu_time{};  ///< Of the whole process, so with that of receiving.
  LoaderStats stats;

  /// Of the threads' time.
  [[nodiscard]] double share_of(Duration part) const;
  [[nodiscard]] double share_with_entry_points() const;
};

/// Blocks for `settings.time` after the first batch, going through as many epochs as that takes.
Result<BenchResult> bench_loader(std::string_view uri, const BenchSettings& settings);

}  // namespace tuppence
