// What a crop, a resize and a flip do to one direction of a picture.
#pragma once

#include <cstdint>

namespace tuppence {

/// Pillow's filters of these names. All but the nearest are antialiased.
enum class Filter : std::uint8_t { kBilinear, kBicubic, kNearest };

/// The `source_length` pixels from `source_begin` are resized to `scaled_length`, and of that,
/// `length` pixels from `begin` are wanted.
struct Axis {
  int source_begin = 0;
  int source_length = 0;
  int scaled_length = 0;
  int begin = 0;
  int length = 0;
  bool reversed = false;
  Filter filter = Filter::kBilinear;
};

}  // namespace tuppence
