// The part of a finish that waits until the consumer has had its turn with a batch's pictures.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loader/batch.h"
#include "loader/workshop.h"

namespace tuppence {

/// What the consumer made of one view, in the shape (samples, 3, height, width). The number and
/// the size need not be those that it was given.
struct Mapped {
  std::size_t view = 0;
  const std::uint8_t* levels = nullptr;
  std::size_t samples = 0;
  Size size;
};

/// Blocks. Gives a batch of nothing but that view, and its `own_share` if it was mixed.
Result<Batch> finish_deferred(Workshop& workshop, const Batch& given, const Mapped& mapped);

}  // namespace tuppence
