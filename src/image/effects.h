// Changes that keep a picture's size, and so are made in place. Each has a file in effects/.
// They round as Pillow does, in order to give its bytes.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "base/names.h"
#include "image/axis.h"
#include "image/border.h"
#include "image/effects/vectorised.h"

namespace tuppence {

enum class Adjustment : std::uint8_t {
  // For these the amount is a factor, and 1 changes nothing.
  kBrightness,
  kContrast,
  kSaturation,
  kSharpness,

  kHue,        ///< By a share of a full turn.
  kPosterize,  ///< To this many bits.
  kSolarize,   ///< Inverts the levels from this one up.
  kAutocontrast,
  kEqualize,
};
inline constexpr auto kAdjustmentNames =
    names_of<Adjustment>("brightness", "contrast", "saturation", "sharpness", "hue", "posterize",
                         "solarize", "autocontrast", "equalize");

/// Keeps a level times a factor within an int.
inline constexpr double kGreatestFactor = 1e6;

struct Adjust {
  Adjustment adjustment = Adjustment::kBrightness;
  double amount = 1;

  /// Whether a pixel's result depends on that pixel alone.
  [[nodiscard]] bool is_pointwise() const;
};

struct Blur {
  Size kernel;
  double sigma = 1;
};

/// `per_x * x + per_y * y + offset`, where the first pixel's centre is at (0.5, 0.5).
struct Linear {
  double per_x = 0;
  double per_y = 0;
  double offset = 0;

  [[nodiscard]] double at(double x, double y) const { return per_x * x + per_y * y + offset; }
};

/// An affine map, which says where in the input each place of the output comes from.
struct Warp {
  Linear source_x;
  Linear source_y;
  Filter filter = Filter::kNearest;
  Colour fill{};

  /// Gives for each pixel of row `y` the index in a plane of the nearest source, or kOutside.
  void find_nearest(Size size, int y, int* sources, InstructionSet instructions) const;
};

using Effect = std::variant<Adjust, Blur, Warp>;

/// For one thread, which keeps this memory from picture to picture.
struct Workspace {
  InstructionSet instructions = best_instruction_set();
  std::vector<std::uint8_t> bytes;
  std::vector<int> words;
  std::vector<float> floats;
};

// Each takes the whole of `picture`.
void apply_effect(const Adjust& adjust, const Planes& picture, Workspace& workspace);
void apply_effect(const Blur& blur, const Planes& picture, Workspace& workspace);
void apply_effect(const Warp& warp, const Planes& picture, Workspace& workspace);

}  // namespace tuppence
