// Pillow's affine transform. The picture is first packed into a word for each pixel, so that one
// load fetches all three channels.

#include <cmath>
#include <utility>

#include "image/effects/adjustments.h"

namespace tuppence {
namespace {

/// Rows are interpolated in blocks of this many pixels, which keeps each step's loop simple.
constexpr int kBlock = 32;

template <class Value>
using Block = std::array<Value, kBlock>;

int packed(int red, int green, int blue) { return red | green << 8 | blue << 16; }
int level_of(int pixel, int channel) { return pixel >> (8 * channel) & 255; }

void pack(Planes picture, int* __restrict pixels) {
  const auto red = plane_of(picture, 0);
  const auto green = plane_of(picture, 1);
  const auto blue = plane_of(picture, 2);
  for (std::size_t i = 0; i < red.size(); ++i) pixels[i] = packed(red[i], green[i], blue[i]);
}

void unpack(const int* __restrict pixels, Planes picture, int y) {
  for (int channel = 0; channel < kChannels; ++channel) {
    std::uint8_t* row = picture.row(channel, y);
    for (int x = 0; x < picture.whole.width; ++x) {
      row[x] = static_cast<std::uint8_t>(level_of(pixels[x], channel));
    }
  }
}

/// Pillow steps through the source with 16 bits of fraction, and that decides near misses.
class FixedLine {
 public:
  FixedLine(const Linear& linear, int y)
      : step_(fixed(linear.per_x)), place_(fixed(linear.at(0.5, 0.5)) + y * fixed(linear.per_y)) {}

  int next() { return static_cast<int>(std::exchange(place_, place_ + step_) >> kBits); }

 private:
  static constexpr int kBits = 16;
  static std::int64_t fixed(double value) {
    return static_cast<std::int64_t>(std::floor(value * (1 << kBits) + 0.5));
  }

  std::int64_t step_;
  std::int64_t place_;
};

void trace_row(FixedLine across, FixedLine down, Size size, int* sources) {
  const auto width = static_cast<unsigned>(size.width);
  const auto height = static_cast<unsigned>(size.height);
  for (int i = 0; i < size.width; ++i) {
    const auto x = static_cast<unsigned>(across.next());
    const auto y = static_cast<unsigned>(down.next());
    sources[i] = x < width && y < height ? static_cast<int>(y * width + x) : kOutside;
  }
}

/// Where a block of the output lies along one direction of the source.
struct Places {
  Block<int> before;  ///< The last pixel whose centre is not past the place.
  Block<double> fraction;
  Block<int> is_inside;
};

Places places_of(const Linear& linear, int x, int y, int length) {
  Places places;
  for (int i = 0; i < kBlock; ++i) {
    const double place = linear.at(x + i + 0.5, y + 0.5);
    places.is_inside[i] = static_cast<int>(place >= 0 && place < length);
    const double centres_passed = place + 0.5;  // Above 0 inside, so the cast rounds down.
    places.before[i] = static_cast<int>(centres_passed) - 1;
    places.fraction[i] = place - 0.5 - places.before[i];
  }
  return places;
}

double interpolate(const std::array<double, 2>& levels, double fraction) {
  return levels[0] + (levels[1] - levels[0]) * fraction;
}

double interpolate(const std::array<double, 4>& levels, double fraction) {
  const auto [a, b, c, d] = levels;
  const double cubic = b - a - c + d;
  const double square = 2 * (a - b) + c - d;
  return b + fraction * (c - a + fraction * (square + fraction * cubic));
}

template <int kTaps>
using Neighbours = std::array<std::array<Block<int>, kTaps>, kTaps>;

template <int kTaps>
Neighbours<kTaps> neighbours_of(const int* pixels, Size size, const Places& across,
                                const Places& down) {
  const auto within = [](int place, int length) {
    return std::min(std::max(place + 1 - kTaps / 2, 0), length - 1);
  };
  Neighbours<kTaps> neighbours;
  for (int row = 0; row < kTaps; ++row) {
    for (int column = 0; column < kTaps; ++column) {
      for (int i = 0; i < kBlock; ++i) {
        neighbours[row][column][i] = pixels[within(down.before[i] + row, size.height) * size.width +
                                            within(across.before[i] + column, size.width)];
      }
    }
  }
  return neighbours;
}

template <int kTaps>
int interpolate_channel(const Neighbours<kTaps>& neighbours, int i, int channel, double across,
                        double down) {
  std::array<double, kTaps> rows;
#pragma GCC unroll 4
  for (int row = 0; row < kTaps; ++row) {
    std::array<double, kTaps> levels;
#pragma GCC unroll 4
    for (int column = 0; column < kTaps; ++column) {
      levels[column] = level_of(neighbours[row][column][i], channel);
    }
    rows[row] = interpolate(levels, across);
  }
  return to_level(interpolate(rows, down));
}

/// Writes whole blocks.
template <int kTaps>
void interpolate_row(const int* pixels, Size size, Warp warp, int y, int* __restrict out) {
  const int fill = pixels[kOutside];
  for (int x = 0; x < size.width; x += kBlock) {
    const Places across = places_of(warp.source_x, x, y, size.width);
    const Places down = places_of(warp.source_y, x, y, size.height);
    const auto neighbours = neighbours_of<kTaps>(pixels, size, across, down);
    for (int i = 0; i < kBlock; ++i) {
      const auto level = [&](int channel) {
        return interpolate_channel<kTaps>(neighbours, i, channel, across.fraction[i],
                                          down.fraction[i]);
      };
      const int pixel = packed(level(0), level(1), level(2));
      out[x + i] = (across.is_inside[i] & down.is_inside[i]) != 0 ? pixel : fill;
    }
  }
}

}  // namespace

void Warp::find_nearest(Size size, int y, int* sources, InstructionSet instructions) const {
  vectorised<trace_row>(instructions, FixedLine(source_x, y), FixedLine(source_y, y), size,
                        sources);
}

void apply_effect(const Warp& warp, const Planes& picture, Workspace& workspace) {
  const Size size = picture.whole;
  const InstructionSet instructions = workspace.instructions;
  workspace.words.resize(1 + size.area() + size.width + kBlock);
  int* pixels = &workspace.words[1];
  int* row = pixels + size.area();
  pixels[kOutside] = packed(warp.fill[0], warp.fill[1], warp.fill[2]);
  vectorised<pack>(instructions, picture, pixels);

  for (int y = 0; y < size.height; ++y) {
    if (warp.filter == Filter::kNearest) {
      warp.find_nearest(size, y, row, instructions);
      for (int x = 0; x < size.width; ++x) row[x] = pixels[row[x]];
    } else if (warp.filter == Filter::kBilinear) {
      vectorised<interpolate_row<2>>(instructions, pixels, size, warp, y, row);
    } else {
      vectorised<interpolate_row<4>>(instructions, pixels, size, warp, y, row);
    }
    vectorised<unpack>(instructions, row, picture, y);
  }
}

}  // namespace tuppence
