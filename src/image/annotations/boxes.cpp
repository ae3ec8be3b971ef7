#include "image/annotations/boxes.h"

#include <algorithm>

namespace tuppence {
namespace {

/// A box along one direction.
struct Interval {
  double begin;
  double end;

  [[nodiscard]] Interval flipped(int length) const { return {length - end, length - begin}; }
  [[nodiscard]] Interval scaled(double factor) const { return {begin * factor, end * factor}; }
  [[nodiscard]] Interval cropped(double from, double length) const {
    return {std::clamp(begin - from, 0.0, length), std::clamp(end - from, 0.0, length)};
  }
};

struct Bounds {
  Interval across;
  Interval down;
};

Interval read_interval(double first, double second, BoxFormat format) {
  if (format == BoxFormat::kXywh) return {first, first + second};
  if (format == BoxFormat::kCxcywh) return {first - second / 2, first + second / 2};
  return {first, second};
}

std::array<double, 2> write_interval(Interval interval, BoxFormat format) {
  const auto [begin, end] = interval;
  if (format == BoxFormat::kXywh) return {begin, end - begin};
  if (format == BoxFormat::kCxcywh) return {(begin + end) / 2, end - begin};
  return {begin, end};
}

Bounds after(const Bounds& box, const Crop& crop, Size /*size*/) {
  return {box.across.cropped(crop.part.x, crop.part.width),
          box.down.cropped(crop.part.y, crop.part.height)};
}

Bounds after(const Bounds& box, const Scale& scale, Size size) {
  return {box.across.scaled(static_cast<double>(scale.size.width) / size.width),
          box.down.scaled(static_cast<double>(scale.size.height) / size.height)};
}

Bounds after(const Bounds& box, Flip flip, Size size) {
  if (flip == Flip::kHorizontal) return {box.across.flipped(size.width), box.down};
  return {box.across, box.down.flipped(size.height)};
}

/// A warp leaves the least box that holds the four corners.
Bounds after(const Bounds& box, const Effect& effect, Size size) {
  const auto* warp = std::get_if<Warp>(&effect);
  if (warp == nullptr) return box;

  const auto [a, b, c] = warp->source_x;
  const auto [d, e, f] = warp->source_y;
  const double scale = 1 / (a * e - b * d);
  const Linear target_x{e * scale, -b * scale, (b * f - e * c) * scale};
  const Linear target_y{-d * scale, a * scale, (d * c - a * f) * scale};
  const auto spread = [&](const Linear& target, int length) {
    const auto [least, most] = std::minmax(
        {target.at(box.across.begin, box.down.begin), target.at(box.across.end, box.down.begin),
         target.at(box.across.begin, box.down.end), target.at(box.across.end, box.down.end)});
    return Interval{least, most}.cropped(0, length);
  };
  return {spread(target_x, size.width), spread(target_y, size.height)};
}

/// `shown` is the picture's size once it has been turned.
Bounds turned(Bounds box, Orientation orientation, Size shown) {
  const Size stored = orientation.shown_size(shown);
  if (orientation.right_to_left) box = after(box, Flip::kHorizontal, stored);
  if (orientation.bottom_to_top) box = after(box, Flip::kVertical, stored);
  return orientation.transposed ? Bounds{box.down, box.across} : box;
}

}  // namespace

Box follow_box(const Box& box, BoxFormat format, Orientation orientation, const Edits& edits) {
  Bounds bounds{read_interval(box[0], box[2], format), read_interval(box[1], box[3], format)};
  bounds = turned(bounds, orientation, edits.original_size());
  for (const Edits::Entry& edit : edits.all()) {
    std::visit([&](const auto& change) { bounds = after(bounds, change, edit.before); },
               edit.change);
  }
  const auto across = write_interval(bounds.across, format);
  const auto down = write_interval(bounds.down, format);
  return {across[0], down[0], across[1], down[1]};
}

}  // namespace tuppence
