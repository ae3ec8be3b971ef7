#include "image/taps.h"

#include <algorithm>
#include <cmath>

namespace tuppence {
namespace {

/// A triangle over one output pixel, widened when shrinking so that no source pixel is skipped.
class Triangle {
 public:
  Triangle(const Axis& axis, int output) {
    const double scale = static_cast<double>(axis.source_length) / axis.scaled_length;
    radius_ = std::max(scale, 1.0);
    centre_ = (axis.begin + output + 0.5) * scale - 0.5;
    begin_ = std::max(0, static_cast<int>(centre_ - radius_ + 1));
    end_ = std::min(axis.source_length, static_cast<int>(std::ceil(centre_ + radius_)));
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
  [[nodiscard]] double height(int x) const { return radius_ - std::abs(x - centre_); }

  double centre_;
  double radius_;
  int begin_;
  int end_;
};

}  // namespace

void Taps::compute(const Axis& axis) {
  source_begin = Triangle(axis, 0).begin();
  source_length = Triangle(axis, axis.length - 1).end() - source_begin;
  count = 0;
  for (int i = 0; i < axis.length; ++i) {
    const Triangle triangle(axis, i);
    count = std::max(count, triangle.end() - triangle.begin());
  }
  count += count % 2;

  first.resize(axis.length);
  weights.assign(first.size() * count, 0);
  const int last_start = std::max(0, source_length - count);
  for (int i = 0; i < axis.length; ++i) {
    const Triangle triangle(axis, i);
    const std::size_t output = axis.reversed ? axis.length - 1 - i : i;
    const int start = triangle.begin() - source_begin;
    first[output] = std::min(start, last_start);
    triangle.write_weights(&weights[output * count + start - first[output]]);
  }
}

}  // namespace tuppence
