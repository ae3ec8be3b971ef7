// A shuffle that can be read from an object store in large ranges, and still mixes well.
//
// The samples are cut into runs of neighbours, and the runs are shuffled. That sequence is dealt
// out in long stretches, a few for each place in the global batch, and at each step a place takes
// the next sample of one of its streams. So:
//
// - No two samples of a batch need come from one run, and data that is stored class by class gives
//   batches as varied as a full shuffle does.
// - A run is read by one place, and so by one rank, however many ranks share the batch.
// - Any position is computed on its own, with no memory and no set-up.
//
// What it gives up: a run's samples come within a few steps of each other.
#pragma once

#include <cstdint>

#include "loader/permutation.h"

namespace tuppence {

/// Shuffles runs of `run_length`, each of which stays in order. Where they begin is random too.
class RunShuffle {
 public:
  RunShuffle(std::uint64_t size, std::uint64_t run_length, Random random);

  std::uint64_t operator()(std::uint64_t place) const;

 private:
  std::uint64_t size_;
  std::uint64_t run_length_;
  Permutation runs_;
  std::uint64_t rotation_;
};

/// A sample counts as at least this much memory while it waits to be used.
inline constexpr std::uint64_t kLeastSampleBytes = 1000;

/// The runs that all streams together have begun and not finished take about this much.
inline constexpr std::uint64_t kOpenRunsBytes = 192'000'000;

struct StreamLayout {
  std::uint64_t width = 1;  ///< The global batch size.
  std::uint64_t run_length = 1;
  std::uint64_t streams_per_place = 1;

  /// Saved states rely on it, so it may change only with their format.
  static StreamLayout of(std::uint64_t samples, std::uint64_t sample_bytes, std::uint64_t width);
};

class StreamShuffle {
 public:
  StreamShuffle(std::uint64_t size, const StreamLayout& layout, Random random);

  std::uint64_t operator()(std::uint64_t position) const;

 private:
  std::uint64_t size_;
  StreamLayout layout_;
  RunShuffle runs_;
  std::uint64_t turn_key_;
};

}  // namespace tuppence
