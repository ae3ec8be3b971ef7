// Takes boxes through the edits that move their picture's pixels, as torchvision's v2 does.
#pragma once

#include <array>
#include <cstdint>

#include "base/names.h"
#include "image/edits.h"
#include "image/orientation.h"

namespace tuppence {

/// Two corners; the first corner and the size; or the centre and the size.
enum class BoxFormat : std::uint8_t { kXyxy, kXywh, kCxcywh };
inline constexpr auto kBoxFormatNames = names_of<BoxFormat>("xyxy", "xywh", "cxcywh");

/// In pixels, from the picture's top left corner.
using Box = std::array<double, 4>;

/// Turns the box as `orientation` says, and makes the edits. Each crop and warp clamps it to the
/// picture, so one that has been cut away is left with no width or no height.
Box follow_box(const Box& box, BoxFormat format, Orientation orientation, const Edits& edits);

}  // namespace tuppence
