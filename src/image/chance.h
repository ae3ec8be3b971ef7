// Random choices that several transforms make in the same way, and the checks of their settings.
#pragma once

#include <array>
#include <span>

#include "base/error.h"
#include "base/random.h"
#include "image/pixels.h"

namespace tuppence {

/// The least and the most, between which a value is drawn.
using Range = std::array<double, 2>;

/// How often torchvision draws a box before it gives up on finding one that fits.
inline constexpr int kTriesForBox = 10;

Result<> check_probability(double p);

Result<> check_weights(std::span<const double> weights, std::size_t choices);
std::size_t draw_index(std::span<const double> weights, Random& random);

Result<> check_ratio(const Range& ratio);

/// The sides of a box with a share of the picture's area, the first `ratio` times the second. They
/// are whole numbers, but may be too large for an int.
std::array<double, 2> draw_sides(Size picture, const Range& scale, const Range& ratio,
                                 Random& random);

/// Puts a box that fits anywhere in the picture.
Rect draw_place(Size box, Size picture, Random& random);

}  // namespace tuppence
