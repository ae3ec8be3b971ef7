// Pillow's ImageEnhance. Each scales a picture's distance from a duller one: black, its mean grey,
// its own greys, or itself smoothed.

#include "image/effects/adjustments.h"

namespace tuppence {
namespace {

std::uint8_t enhanced(int dull, int level, float factor) {
  return to_level(static_cast<float>(dull) + factor * static_cast<float>(level - dull));
}

/// ITU-R 601 luma.
int grey_of(int red, int green, int blue) {
  return (19595 * red + 38470 * green + 7471 * blue + (1 << 15)) >> 16;
}

void enhance_from_level(std::span<std::uint8_t> levels, int dull, float factor) {
  for (std::uint8_t& level : levels) level = enhanced(dull, level, factor);
}

int mean_grey(Planes picture) {
  std::size_t total = 0;
  for (int y = 0; y < picture.whole.height; ++y) {
    int sum = 0;
    for (int x = 0; x < picture.whole.width; ++x) {
      sum += grey_of(picture.row(0, y)[x], picture.row(1, y)[x], picture.row(2, y)[x]);
    }
    total += sum;
  }
  return static_cast<int>((total + picture.whole.area() / 2) / picture.whole.area());
}

void enhance_from_greys(Planes picture, float factor) {
  const auto red = plane_of(picture, 0);
  const auto green = plane_of(picture, 1);
  const auto blue = plane_of(picture, 2);
  for (std::size_t i = 0; i < red.size(); ++i) {
    const int grey = grey_of(red[i], green[i], blue[i]);
    red[i] = enhanced(grey, red[i], factor);
    green[i] = enhanced(grey, green[i], factor);
    blue[i] = enhanced(grey, blue[i], factor);
  }
}

/// Smoothing weighs a pixel 5 and its neighbours 1, and leaves the outermost pixels alone.
void enhance_from_smoothed(const std::uint8_t* __restrict in, Size size, float factor,
                           std::uint8_t* __restrict out) {
  // All rows as one long line, which spares a slow end to each. Their ends are then put back.
  const std::ptrdiff_t width = size.width;
  const std::ptrdiff_t last_row = width * (size.height - 1);
  const auto three_at = [in](std::ptrdiff_t i) { return in[i - 1] + in[i] + in[i + 1]; };
  for (std::ptrdiff_t i = width + 1; i < last_row - 1; ++i) {
    const auto sum = static_cast<std::uint16_t>(three_at(i - width) + three_at(i) +
                                                three_at(i + width) + 4 * in[i] + 6);
    out[i] = enhanced(sum / 13, in[i], factor);
  }
  for (std::ptrdiff_t i = width; i < last_row; i += width) {
    out[i] = in[i];
    out[i + width - 1] = in[i + width - 1];
  }
}

}  // namespace

void scale_brightness(const Planes& picture, float factor, Workspace& workspace) {
  vectorised<enhance_from_level>(workspace.instructions, all_planes_of(picture), 0, factor);
}

void scale_contrast(const Planes& picture, float factor, Workspace& workspace) {
  const int mean = vectorised<mean_grey>(workspace.instructions, picture);
  vectorised<enhance_from_level>(workspace.instructions, all_planes_of(picture), mean, factor);
}

void scale_saturation(const Planes& picture, float factor, Workspace& workspace) {
  vectorised<enhance_from_greys>(workspace.instructions, picture, factor);
}

void scale_sharpness(const Planes& picture, float factor, Workspace& workspace) {
  for (int channel = 0; channel < kChannels; ++channel) {
    const auto plane = plane_of(picture, channel);
    workspace.bytes.assign(plane.begin(), plane.end());
    vectorised<enhance_from_smoothed>(workspace.instructions, workspace.bytes.data(), picture.whole,
                                      factor, plane.data());
  }
}

}  // namespace tuppence
