// A few rows of one picture, as floats. They stay in the nearest cache through all of a finish.
#pragma once

#include <cstddef>
#include <span>

#include "image/pixels.h"

namespace tuppence {

/// Someone else owns the values, which are in the shape (3, rows, width).
struct Strip {
  float* data = nullptr;
  Rect place;  ///< In the picture, whose whole width it has.

  [[nodiscard]] std::span<float> values() const { return {data, place.size().area() * kChannels}; }
  [[nodiscard]] std::span<float> plane(int channel) const {
    return {data + channel * place.size().area(), place.size().area()};
  }

  /// What `box` covers of the picture's row `y`, which the strip must have.
  [[nodiscard]] std::span<float> within(const Rect& box, int channel, int y) const {
    return plane(channel).subspan(static_cast<std::size_t>(y - place.y) * place.width + box.x,
                                  box.width);
  }
};

}  // namespace tuppence
