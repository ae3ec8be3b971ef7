#include "loader/streams.h"

#include <algorithm>
#include <cmath>

namespace tuppence {
namespace {

struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t length = 0;
};

/// One of `parts` nearly equal stretches of `length`. The longer ones come first.
Stretch part_of(std::uint64_t length, std::uint64_t parts, std::uint64_t part) {
  return {part * (length / parts) + std::min(part, length % parts),
          length / parts + (part < length % parts ? 1 : 0)};
}

}  // namespace

RunShuffle::RunShuffle(std::uint64_t size, std::uint64_t run_length, Random random)
    : size_(size),
      run_length_(run_length),
      runs_(std::max<std::uint64_t>(1, size / run_length), random),
      rotation_(run_length > 1 ? mix(random.next()) % size : 0) {}

std::uint64_t RunShuffle::operator()(std::uint64_t place) const {
  const std::uint64_t run = place / run_length_;
  const bool is_whole_run = run < size_ / run_length_;
  return ((is_whole_run ? runs_(run) : run) * run_length_ + place % run_length_ + rotation_) %
         size_;
}

StreamLayout StreamLayout::of(std::uint64_t samples, std::uint64_t sample_bytes,
                              std::uint64_t width) {
  // A megabyte keeps a connection busy for about as long as a request takes to be answered.
  constexpr std::uint64_t kRunBytes = 1'000'000;
  constexpr std::uint64_t kLongestRun = 256;
  const std::uint64_t bytes = std::max(sample_bytes, kLeastSampleBytes);

  // A small dataset gets short runs, so that there are enough of them.
  const auto for_size = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(samples)) / 4);
  const std::uint64_t run = std::max<std::uint64_t>(
      1, std::min({kRunBytes / bytes, kLongestRun, for_size, samples / width}));
  const std::uint64_t streams = std::min(kOpenRunsBytes / bytes, samples) / run;
  return {width, run, std::max<std::uint64_t>(1, streams / width)};
}

StreamShuffle::StreamShuffle(std::uint64_t size, const StreamLayout& layout, Random random)
    : size_(size),
      layout_(layout),
      runs_(size, layout.run_length, random),
      turn_key_(mix(~random.next())) {}

std::uint64_t StreamShuffle::operator()(std::uint64_t position) const {
  if (layout_.run_length == 1) return runs_(position);
  const std::uint64_t place = position % layout_.width;
  const std::uint64_t step = position / layout_.width;
  const Stretch of_place = part_of(size_, layout_.width, place);

  // A place's streams take turns, and a new one begins each round.
  const std::uint64_t streams = layout_.streams_per_place;
  const std::uint64_t round = step / streams;
  const std::uint64_t in_round = std::min(streams, of_place.length - round * streams);
  const std::uint64_t first = Random{turn_key_, place, round}.next() % in_round;
  const std::uint64_t stream = (first + step % streams) % in_round;
  return runs_(of_place.begin + part_of(of_place.length, streams, stream).begin + round);
}

}  // namespace tuppence
