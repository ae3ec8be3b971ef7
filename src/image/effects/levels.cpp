// Pillow's ImageOps: each maps a channel's levels to others.

#include <array>
#include <cmath>
#include <ranges>

#include "image/effects/adjustments.h"

namespace tuppence {
namespace {

constexpr int kLevels = 256;

using Histogram = std::array<int, kLevels>;

void keep_bits(std::span<std::uint8_t> levels, std::uint8_t bits) {
  for (std::uint8_t& level : levels) level &= bits;
}

void invert_from(std::span<std::uint8_t> levels, std::uint8_t threshold) {
  for (std::uint8_t& level : levels) level = level < threshold ? level : 255 - level;
}

void stretch(std::span<std::uint8_t> levels) {
  std::uint8_t least = 255;
  std::uint8_t most = 0;
  for (const std::uint8_t level : levels) {
    least = std::min(least, level);
    most = std::max(most, level);
  }
  if (least == most || most - least == 255) return;
  const double scale = 255.0 / (most - least);
  const double offset = -least * scale;
  for (std::uint8_t& level : levels) level = to_level(level * scale + offset);
}

Histogram histogram_of(std::span<const std::uint8_t> levels) {
  // Neighbours are often equal, and each would wait for the other's count to be stored.
  std::array<Histogram, 4> parts{};
  std::size_t i = 0;
  for (; i + parts.size() <= levels.size(); i += parts.size()) {
    for (std::size_t part = 0; part < parts.size(); ++part) ++parts[part][levels[i + part]];
  }
  Histogram counts{};
  for (; i < levels.size(); ++i) ++counts[levels[i]];
  for (const Histogram& part : parts) {
    for (int level = 0; level < kLevels; ++level) counts[level] += part[level];
  }
  return counts;
}

void flatten_histogram(std::span<std::uint8_t> levels) {
  const Histogram counts = histogram_of(levels);
  const int at_top =
      *std::ranges::find_if(counts | std::views::reverse, [](int n) { return n > 0; });
  const int per_level = (static_cast<int>(levels.size()) - at_top) / 255;
  if (per_level == 0) return;

  std::array<std::uint8_t, kLevels> table;
  int below = per_level / 2;
  for (int level = 0; level < kLevels; ++level) {
    table[level] = to_level(below / per_level);
    below += counts[level];
  }
#pragma GCC unroll 8
  for (std::uint8_t& level : levels) level = table[level];
}

}  // namespace

void posterize(const Planes& picture, int bits, Workspace& workspace) {
  vectorised<keep_bits>(workspace.instructions, all_planes_of(picture),
                        static_cast<std::uint8_t>(0xFF00 >> bits));
}

void solarize(const Planes& picture, double threshold, Workspace& workspace) {
  if (threshold > 255) return;
  vectorised<invert_from>(workspace.instructions, all_planes_of(picture),
                          to_level(std::ceil(std::max(threshold, 0.0))));
}

void autocontrast(const Planes& picture, Workspace& workspace) {
  for (int channel = 0; channel < kChannels; ++channel) {
    vectorised<stretch>(workspace.instructions, plane_of(picture, channel));
  }
}

void equalize(const Planes& picture) {
  for (int channel = 0; channel < kChannels; ++channel) {
    flatten_histogram(plane_of(picture, channel));
  }
}

}  // namespace tuppence
