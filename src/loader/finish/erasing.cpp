#include "loader/finish/erasing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "image/chance.h"

namespace tuppence {
namespace {

/// Equally likely values. A draw from a table is far cheaper than one from a formula.
constexpr int kNoiseBits = 12;
using NoiseTable = std::array<float, 1 << kNoiseBits>;

constexpr NoiseTable kLevelNoise = [] {
  NoiseTable table{};
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = static_cast<std::uint8_t>(i);
  return table;
}();

/// Quantiles of the standard normal, on a grid so coarse that erfc's last bit cannot move one.
const NoiseTable& normal_noise() {
  static const NoiseTable quantiles = [] {
    constexpr double kGrid = 1.0 / 1024;
    NoiseTable table{};
    double x = -4;
    for (std::size_t i = 0; i < table.size(); ++i) {
      const double share = (static_cast<double>(i) + 0.5) / table.size();
      while (std::erfc(-(x + kGrid / 2) / std::numbers::sqrt2) / 2 < share) x += kGrid;
      table[i] = static_cast<float>(x);
    }
    return table;
  }();
  return quantiles;
}

void fill_with_noise(std::span<float> values, const NoiseTable& table, Random random) {
  constexpr std::size_t kPerDraw = 64 / kNoiseBits;
  for (std::size_t begin = 0; begin < values.size(); begin += kPerDraw) {
    std::uint64_t bits = random.next();
    for (float& value : values.subspan(begin, std::min(kPerDraw, values.size() - begin))) {
      value = table[bits % table.size()];
      bits >>= kNoiseBits;
    }
  }
}

bool is_level(float value) { return value >= 0 && value <= 255 && value == std::floor(value); }

}  // namespace

Result<> RandomErasing::check() const {
  TRY(check_probability(p));
  if (scale[0] < 0 || scale[0] > scale[1] || scale[1] > 1) {
    return bad_input("scale must be (least, most), from 0 to 1");
  }
  TRY(check_ratio(ratio));
  if (is_on_levels && value && !std::ranges::all_of(*value, is_level)) {
    return bad_input("before Normalize, value must be whole levels from 0 to 255")
        .with_remedy("Give levels, or put it after Normalize.");
  }
  return {};
}

Erasure RandomErasing::draw(Size picture, std::uint64_t sample_seed) const {
  Random random{sample_seed, stream};
  if (random.uniform() >= p) return {};
  for (int attempt = 0; attempt < kTriesForBox; ++attempt) {
    const auto [height, width] = draw_sides(picture, scale, ratio, random);
    if (height >= picture.height || width >= picture.width) continue;
    const Rect box =
        draw_place({static_cast<int>(width), static_cast<int>(height)}, picture, random);
    return {box, random.next()};
  }
  return {};
}

void RandomErasing::apply(const Erasure& erasure, const Strip& strip) const {
  const Rect box = erasure.box.overlap(strip.place);
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int y = box.y; y < box.bottom(); ++y) {
      const std::span<float> row = strip.within(box, channel, y);
      if (value) {
        std::ranges::fill(row, (*value)[channel]);
      } else {
        fill_with_noise(row, is_on_levels ? kLevelNoise : normal_noise(),
                        {erasure.noise_seed, static_cast<std::uint64_t>(y) * kChannels + channel});
      }
    }
  }
}

}  // namespace tuppence
