#include "loader/order.h"

#include <algorithm>

#include "loader/permutation.h"

namespace tuppence {
namespace {

constexpr std::uint64_t kShuffleStream = 1;
constexpr std::uint64_t kAugmentationStream = 2;

}  // namespace

Result<> Order::check() const {
  if (rank >= world_size) return bad_input("rank {} is not below world_size {}", rank, world_size);
  if (global_batch_size < world_size) {
    return bad_input("a global batch of {} cannot be shared by {} ranks", global_batch_size,
                     world_size);
  }
  if (steps_per_epoch() == 0) {
    return bad_input("{} samples do not fill one batch of {}", samples, global_batch_size)
        .with_remedy("Use a smaller batch, or drop_last=False.");
  }
  return {};
}

std::uint64_t Order::steps_per_epoch() const {
  const bool has_short_step = !drop_last && samples % global_batch_size != 0;
  return samples / global_batch_size + (has_short_step ? 1 : 0);
}

bool Order::is_end_of_epoch(const Position& position) const {
  return position.offset >= samples || (drop_last && samples - position.offset < global_batch_size);
}

Position Order::after_step(const Position& position) const {
  return {position.epoch, position.offset + std::min(global_batch_size, samples - position.offset)};
}

Step Order::step_at(const Position& position) const {
  const std::uint64_t count = after_step(position).offset - position.offset;
  const auto share_begins = [&](std::uint64_t of_rank) {
    return position.offset + of_rank * (count / world_size) + std::min(of_rank, count % world_size);
  };
  std::uint64_t begin = share_begins(rank);
  std::uint64_t end = share_begins(rank + 1);

  Step step{.epoch = position.epoch, .is_filler = begin == end};
  if (step.is_filler) {
    begin = position.offset;
    end = begin + 1;
  }
  const Permutation shuffled(samples, {kShuffleStream, seed, position.epoch});
  for (std::uint64_t place = begin; place < end; ++place) {
    step.samples.push_back(shuffle ? shuffled(place) : place);
  }
  return step;
}

Random Order::augmentation_of(std::uint64_t epoch, std::uint64_t sample) const {
  return {kAugmentationStream, seed, epoch, sample};
}

}  // namespace tuppence
