#include "image/taps.h"

#include <algorithm>
#include <cmath>

#include "image/pixels.h"

namespace tuppence {
namespace {

/// Loops over this many at once become vector instructions.
template <class T>
using Block = std::array<T, Taps::kPadding>;

/// Where the filter of each output lies on the source.
struct Windows {
  std::vector<double> centres;
  std::vector<int> ends;
  float width = 1;  ///< It is widened when shrinking, so that no source pixel is skipped.
};

double scale_of(const Axis& axis) {
  return static_cast<double>(axis.source_length) / axis.scaled_length;
}

void place_windows(const Axis& axis, std::vector<int>& begins, Windows& windows) {
  const double scale = scale_of(axis);
  if (axis.filter == Filter::kNearest) {
    // Pillow adds the steps up, and its rounding decides between two equally near pixels.
    double centre = scale / 2;
    for (int i = 0; i < axis.begin; ++i) centre += scale;
    for (int i = 0; i < axis.length; ++i, centre += scale) {
      windows.centres[i] = begins[i] = std::min(static_cast<int>(centre), axis.source_length - 1);
      windows.ends[i] = begins[i] + 1;
    }
    windows.width = 1;
    return;
  }
  const double width = std::max(scale, 1.0);
  const double radius = axis.filter == Filter::kBicubic ? 2 * width : width;
  for (int i = 0; i < axis.length; ++i) {
    const double centre = (axis.begin + i + 0.5) * scale - 0.5;
    windows.centres[i] = centre;
    begins[i] = std::max(0, static_cast<int>(centre - radius + 1));
    windows.ends[i] = std::min(axis.source_length, static_cast<int>(centre + radius + 1));
  }
  windows.width = static_cast<float>(width);
}

/// Without a branch, which would keep the loops from being vectorised.
float above_zero(float x) { return (x + std::abs(x)) / 2; }

float triangle(float distance) { return above_zero(1 - distance); }

/// Catmull-Rom's, as a sum of terms that each end where one of its pieces does.
float cubic(float distance) {
  const float inner = above_zero(1 - distance);
  const float outer = above_zero(2 - distance);
  return outer * outer * (outer - 1) / 2 - inner * inner * (2 * inner - 1);
}

/// Rounds the running sum, not each weight, so that they add up to exactly one and a flat colour
/// stays flat at any scale.
template <float (*kHeight)(float)>
void write_weights(const Windows& windows, int from, Taps& taps) {
  Block<float> starts;
  Block<int> counts;
  for (int i = 0; i < Taps::kPadding; ++i) {
    starts[i] = static_cast<float>(taps.first[from + i] - windows.centres[from + i]);
    counts[i] = windows.ends[from + i] - taps.first[from + i];
  }
  const float narrowing = 1 / windows.width;
  const auto add_heights = [&](int k, Block<float>& sums) {
    for (int i = 0; i < Taps::kPadding; ++i) {
      const float distance = std::abs(starts[i] + static_cast<float>(k)) * narrowing;
      sums[i] += kHeight(distance) * static_cast<float>(std::clamp(counts[i] - k, 0, 1));
    }
  };

  Block<float> units{};
  for (int k = 0; k < 2 * taps.pairs; ++k) add_heights(k, units);
  for (float& unit : units) unit = (1 << kWeightBits) / unit;

  constexpr int kLift = 1 << kWeightBits;  // Makes truncation round negative sums too.
  Block<float> sums{};
  Block<int> given;
  given.fill(kLift);
  for (int k = 0; k < taps.pairs; ++k) {
    std::array<Block<int>, 2> weights;
    for (int side = 0; side < 2; ++side) {
      add_heights(2 * k + side, sums);
      for (int i = 0; i < Taps::kPadding; ++i) {
        weights[side][i] = static_cast<int>(sums[i] * units[i] + (kLift + 0.5F)) - given[i];
        given[i] += weights[side][i];
      }
    }
    Pair* pairs = &taps.by_pair[k * taps.first.size() + from];
    for (int i = 0; i < Taps::kPadding; ++i) {
      pairs[i] = {static_cast<std::int16_t>(weights[0][i]),
                  static_cast<std::int16_t>(weights[1][i])};
    }
  }
}

template <class T>
void put_in_order(std::vector<T>& values, const Axis& axis) {
  const auto end = values.begin() + axis.length;
  if (axis.reversed) std::reverse(values.begin(), end);
  std::fill(end, values.end(), end[-1]);
}

}  // namespace

void Taps::compute(const Axis& axis, Direction direction) {
  thread_local Windows kept;
  Windows& windows = kept;
  outputs = axis.length;
  first.resize(divide_up(outputs, kPadding) * kPadding);
  windows.centres.resize(first.size());
  windows.ends.resize(first.size());
  place_windows(axis, first, windows);

  const int origin = first.front();
  source_begin = axis.source_begin + origin;
  source_length = windows.ends[outputs - 1] - origin;
  const int alignment = direction == Direction::kDown ? ~1 : ~0;
  int longest = 0;
  for (int i = 0; i < outputs; ++i) {
    first[i] = (first[i] - origin) & alignment;
    windows.centres[i] -= origin;
    windows.ends[i] -= origin;
    longest = std::max(longest, windows.ends[i] - first[i]);
  }
  put_in_order(first, axis);
  put_in_order(windows.centres, axis);
  put_in_order(windows.ends, axis);

  const bool is_sparse = direction == Direction::kAcross && scale_of(axis) > 3;
  pairs = is_sparse ? divide_up(longest, 2 * kPairsPerLoad) * kPairsPerLoad : divide_up(longest, 2);
  by_pair.resize(first.size() * pairs);
  const auto write =
      axis.filter == Filter::kBicubic ? write_weights<cubic> : write_weights<triangle>;
  for (int from = 0; from < padded_outputs(); from += kPadding) write(windows, from, *this);

  by_output.clear();
  for (int i = 0; is_sparse && i < padded_outputs(); ++i) {
    for (int k = 0; k < pairs; ++k) by_output.push_back(pair(i, k));
  }
}

}  // namespace tuppence
