// How a picture is stored, compared with how it is shown. Cameras write the sensor's rows as they
// come, and note in the EXIF data which way up they were held.
#pragma once

#include "image/pixels.h"

namespace tuppence {

/// To show the picture, reverse its rows and columns as these say, and then transpose it.
struct Orientation {
  bool right_to_left = false;
  bool bottom_to_top = false;
  bool transposed = false;

  /// From 1 to 8, as EXIF and TIFF number them. Any other number means upright.
  static Orientation numbered(unsigned number);

  bool operator==(const Orientation&) const = default;

  [[nodiscard]] Size shown_size(Size stored) const;

  /// Where a part of the shown picture lies in the stored one, which has this size.
  [[nodiscard]] Rect stored_part(const Rect& shown, Size stored) const;

  void turn(const PixelView& stored, Pixels& shown) const;
};

}  // namespace tuppence
