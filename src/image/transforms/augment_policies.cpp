// RandAugment and TrivialAugmentWide, which draw from the same operations at different strengths.

#include <cmath>
#include <numbers>

#include "image/transforms.h"

namespace tuppence {
namespace {

enum class Operation : std::uint8_t {
  kIdentity,
  kShearX,
  kShearY,
  kTranslateX,
  kTranslateY,
  kRotate,
  kBrightness,
  kColor,
  kContrast,
  kSharpness,
  kPosterize,
  kSolarize,
  kAutoContrast,
  kEqualize,
};
constexpr int kOperations = static_cast<int>(Operation::kEqualize) + 1;

/// What each operation does in the last bin.
struct Extremes {
  double shear;
  double pixels_across;
  double pixels_down;
  double degrees;
  double enhancement;
  int bits_lost;
};

/// One of `count` evenly spaced strengths.
struct Bin {
  int index;
  int count;

  /// As torch.linspace rounds it, which decides whether a shift reaches a whole pixel.
  [[nodiscard]] double between(double first, double last) const {
    const float step =
        (static_cast<float>(last) - static_cast<float>(first)) / static_cast<float>(count - 1);
    const bool is_early = index < count / 2;
    const double nearer_end = static_cast<float>(is_early ? first : last);
    return static_cast<float>(nearer_end + double{step} * (is_early ? index : index + 1 - count));
  }
};

/// Anticlockwise, about the centre.
Warp rotation(double degrees, Size picture) {
  // Sines differ between CPUs in their last bit.
  const auto coarse = [](double value) { return std::rint(value * 0x1p36) * 0x1p-36; };
  const double cos = coarse(std::cos(degrees * std::numbers::pi / 180));
  const double sin = coarse(std::sin(degrees * std::numbers::pi / 180));
  const double x = picture.width / 2.0;
  const double y = picture.height / 2.0;
  return {{cos, -sin, x - cos * x + sin * y}, {sin, cos, y - sin * x - cos * y}};
}

void add_operation(const Extremes& most, int bin_index, const AugmentSettings& settings,
                   Edits& edits, Random& random) {
  const auto operation = static_cast<Operation>(random.below(kOperations));
  const double sign = random.below(2) == 0 ? 1 : -1;
  const Bin bin{bin_index, settings.num_magnitude_bins};
  const auto up_to = [&](double extreme) { return sign * bin.between(0, extreme); };
  const auto enhance = [&](Adjustment adjustment) {
    edits.add(Adjust{adjustment, 1 + up_to(most.enhancement)});
  };
  const auto warp = [&](const Warp& map) {
    edits.add(Warp{map.source_x, map.source_y, settings.interpolation, settings.fill});
  };
  // A shift by whole pixels is a crop with padding, and so it folds into the resampling.
  const auto shift = [&](double x, double y) {
    const Rect part =
        Rect::all_of(edits.size()).moved_by(-static_cast<int>(x), -static_cast<int>(y));
    edits.add(Crop{part, {.fill = settings.fill}});
  };

  using enum Operation;
  switch (operation) {
    case kIdentity: break;
    case kShearX: warp({{1, up_to(most.shear)}, {0, 1}}); break;
    case kShearY: warp({{1, 0}, {up_to(most.shear), 1}}); break;
    case kTranslateX: shift(up_to(most.pixels_across), 0); break;
    case kTranslateY: shift(0, up_to(most.pixels_down)); break;
    case kRotate: warp(rotation(up_to(most.degrees), edits.size())); break;
    case kBrightness: enhance(Adjustment::kBrightness); break;
    case kColor: enhance(Adjustment::kSaturation); break;
    case kContrast: enhance(Adjustment::kContrast); break;
    case kSharpness: enhance(Adjustment::kSharpness); break;
    case kPosterize: {
      const double bits_lost = std::rint(bin.index * most.bits_lost / (bin.count - 1.0));
      edits.add(Adjust{Adjustment::kPosterize, 8 - bits_lost});
      break;
    }
    case kSolarize: edits.add(Adjust{Adjustment::kSolarize, bin.between(255, 0)}); break;
    case kAutoContrast: edits.add(Adjust{Adjustment::kAutocontrast}); break;
    case kEqualize: edits.add(Adjust{Adjustment::kEqualize}); break;
  }
}

Result<> check_bins(int count) {
  constexpr int kMostBins = 1'000'000;
  if (count >= 2 && count <= kMostBins) return {};
  return bad_input("num_magnitude_bins must be from 2 to {}, not {}", kMostBins, count);
}

}  // namespace

Result<> RandAugment::check() const {
  constexpr int kMostOperations = 1000;
  TRY(check_bins(settings.num_magnitude_bins));
  if (num_ops < 0 || num_ops > kMostOperations) {
    return bad_input("num_ops must be from 0 to {}, not {}", kMostOperations, num_ops);
  }
  if (magnitude < 0 || magnitude >= settings.num_magnitude_bins) {
    return bad_input("magnitude must be from 0 to {}, not {}", settings.num_magnitude_bins - 1,
                     magnitude);
  }
  return {};
}

Result<> RandAugment::apply(Edits& edits, Random& random) const {
  constexpr double kShareShifted = 150.0 / 331;
  const Extremes most{.shear = 0.3,
                      .pixels_across = kShareShifted * edits.size().width,
                      .pixels_down = kShareShifted * edits.size().height,
                      .degrees = 30,
                      .enhancement = 0.9,
                      .bits_lost = 4};
  for (int i = 0; i < num_ops; ++i) add_operation(most, magnitude, settings, edits, random);
  return {};
}

Result<> TrivialAugmentWide::check() const { return check_bins(settings.num_magnitude_bins); }

Result<> TrivialAugmentWide::apply(Edits& edits, Random& random) const {
  constexpr Extremes kMost{.shear = 0.99,
                           .pixels_across = 32,
                           .pixels_down = 32,
                           .degrees = 135,
                           .enhancement = 0.99,
                           .bits_lost = 6};
  add_operation(kMost, random.below(settings.num_magnitude_bins), settings, edits, random);
  return {};
}

}  // namespace tuppence
