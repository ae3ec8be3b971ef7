// The adjustments one by one, for adjust.cpp to choose from.
#pragma once

#include <algorithm>

#include "image/effects.h"

namespace tuppence {

inline std::span<std::uint8_t> plane_of(const Planes& picture, int channel) {
  return {picture.row(channel, 0), picture.whole.area()};
}

inline std::span<std::uint8_t> all_planes_of(const Planes& picture) {
  return {picture.data, picture.whole.area() * kChannels};
}

/// Drops the fraction, as Pillow does.
template <class Real>
std::uint8_t to_level(Real value) {
  return static_cast<std::uint8_t>(std::min(std::max(static_cast<int>(value), 0), 255));
}

// enhance.cpp
void scale_brightness(const Planes& picture, float factor, Workspace& workspace);
void scale_contrast(const Planes& picture, float factor, Workspace& workspace);
void scale_saturation(const Planes& picture, float factor, Workspace& workspace);
void scale_sharpness(const Planes& picture, float factor, Workspace& workspace);

// hue.cpp
void turn_hue(const Planes& picture, double turns, Workspace& workspace);

// levels.cpp
void posterize(const Planes& picture, int bits, Workspace& workspace);
void solarize(const Planes& picture, double threshold, Workspace& workspace);
void autocontrast(const Planes& picture, Workspace& workspace);
void equalize(const Planes& picture);

}  // namespace tuppence
