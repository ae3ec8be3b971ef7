#include "image/taps.h"

#include <algorithm>
#include <cmath>

namespace tuppence {
namespace {

double scale_of(const Axis& axis) {
  return static_cast<double>(axis.source_length) / axis.scaled_length;
}

/// A filter over one output pixel, widened when shrinking so that no source pixel is skipped.
class Window {
 public:
  Window(const Axis& axis, int output) : is_cubic_(axis.filter == Filter::kBicubic) {
    width_ = std::max(scale_of(axis), 1.0);
    const double radius = is_cubic_ ? 2 * width_ : width_;
    centre_ = (axis.begin + output + 0.5) * scale_of(axis) - 0.5;
    begin_ = std::max(0, static_cast<int>(centre_ - radius + 1));
    end_ = std::min(axis.source_length, static_cast<int>(std::ceil(centre_ + radius)));
  }

  [[nodiscard]] int begin() const { return begin_; }
  [[nodiscard]] int end() const { return end_; }

  /// Rounds the running sum, not each weight, so that they add up to exactly one and a flat
  /// colour stays flat at any scale.
  void write_weights(std::int16_t* weights) const {
    double total = 0;
    for (int x = begin_; x < end_; ++x) total += height(x);
    const double unit = (1 << kWeightBits) / total;
    double sum = 0;
    int given = 0;
    for (int x = begin_; x < end_; ++x) {
      sum += height(x);
      const int due = static_cast<int>(std::lrint(sum * unit));
      *weights++ = static_cast<std::int16_t>(due - given);
      given = due;
    }
  }

 private:
  [[nodiscard]] double height(int x) const {
    const double d = std::abs(x - centre_) / width_;
    if (!is_cubic_) return 1 - d;
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
  }

  bool is_cubic_;
  double centre_;
  double width_;
  int begin_;
  int end_;
};

}  // namespace

void Taps::compute(const Axis& axis) {
  first.resize(axis.length);
  if (axis.filter == Filter::kNearest) {
    double centre = scale_of(axis) / 2;
    for (int i = 0; i < axis.begin; ++i) centre += scale_of(axis);
    const int origin = static_cast<int>(centre);
    count = 2;
    weights.assign(first.size() * count, 0);
    for (int i = 0; i < axis.length; ++i, centre += scale_of(axis)) {
      first[axis.reversed ? axis.length - 1 - i : i] = static_cast<int>(centre) - origin;
      source_length = static_cast<int>(centre) - origin + 1;
      weights[2 * i] = 1 << kWeightBits;
    }
    source_begin = axis.source_begin + origin;
    return;
  }
  const int origin = Window(axis, 0).begin();
  source_begin = axis.source_begin + origin;
  source_length = Window(axis, axis.length - 1).end() - origin;
  count = 0;
  for (int i = 0; i < axis.length; ++i) {
    const Window window(axis, i);
    count = std::max(count, window.end() - window.begin());
  }
  count += count % 2;

  weights.assign(first.size() * count, 0);
  const int last_start = std::max(0, source_length - count);
  for (int i = 0; i < axis.length; ++i) {
    const Window window(axis, i);
    const std::size_t output = axis.reversed ? axis.length - 1 - i : i;
    const int start = window.begin() - origin;
    first[output] = std::min(start, last_start);
    window.write_weights(&weights[output * count + start - first[output]]);
  }
}

}  // namespace tuppence
