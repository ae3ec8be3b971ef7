// Turns the hue by way of Pillow's HSV, which has a byte for each. One step of hue moves a channel
// by up to six levels, so each rounding here is in the precision that it has in Pillow. There are
// no branches, only choices between values, so that the loop is vectorised.

#include "image/effects/adjustments.h"

namespace tuppence {
namespace {

struct Rgb {
  int red;
  int green;
  int blue;
};

struct Hsv {
  int hue;
  int saturation;
  int value;
};

/// Of `?:` GCC makes branches that it cannot vectorise.
int choose(bool condition, int if_true, int if_false) {
  return if_false ^ ((if_true ^ if_false) & -static_cast<int>(condition));
}

int to_byte(float share) { return static_cast<int>(share * 255.0); }

float quotient(int numerator, int denominator) {
  return static_cast<float>(numerator) / static_cast<float>(std::max(denominator, 1));
}

Hsv to_hsv(Rgb pixel) {
  const auto [red, green, blue] = pixel;
  const int most = std::max({red, green, blue});
  const int range = most - std::min({red, green, blue});

  // In sixths of a turn. The strongest primary is at 0, 2 or 4, and the hue lies between that and
  // the secondary colour on the side of the next strongest.
  const int primary = choose(red == most, 0, choose(green == most, 2, 4));
  const int ahead = choose(red == most, green, choose(green == most, blue, red));
  const int behind = choose(red == most, blue, choose(green == most, red, green));
  const int secondary = primary + choose(ahead >= behind, 1, -1);
  const int way_back = choose(ahead >= behind, ahead - most, most - behind);
  const float sixths = static_cast<float>(secondary) + quotient(way_back, range);
  const int wrap = secondary >> 31 & 1;  // A whole turn, if it is negative.
  const auto turns = static_cast<float>(sixths * (1.0 / 6) + wrap);
  return {to_byte(turns), to_byte(quotient(range, most)), most};
}

Rgb to_rgb(Hsv pixel) {
  const auto [hue, saturation, most] = pixel;
  const auto share_of = [](int byte) { return static_cast<float>(byte * (1.0 / 255)); };
  const auto lessened = [&](double share) {
    return static_cast<int>(pixel.value * (1 - share) + 0.5);  // NOLINT(*-incorrect-roundings)
  };
  const auto over_255 = [](int number) { return (number + 1 + (number >> 8)) >> 8; };

  const int sixth = over_255(hue * 6);  // The seventh, where the hue is 255, is the first again.
  const float part = share_of(hue * 6 - sixth * 255);
  const float depth = share_of(saturation);
  const int least = over_255(most * (255 - saturation) + 127);
  const int middle = choose(sixth % 2 == 1, lessened(depth * part), lessened(depth * (1.0 - part)));

  // A primary is at its most for two sixths, then falls, is at its least for two, and rises.
  const auto primary_after = [&](int sixths) {
    const int phase = choose(sixths >= 6, sixths - 6, sixths);
    return choose(phase < 2, pixel.value, choose(phase == 2 || phase == 5, middle, least));
  };
  return {primary_after(sixth + 1), primary_after(sixth + 5), primary_after(sixth + 3)};
}

void add_to_hue(Planes picture, int steps) {
  const auto red = plane_of(picture, 0);
  const auto green = plane_of(picture, 1);
  const auto blue = plane_of(picture, 2);
  for (std::size_t i = 0; i < red.size(); ++i) {
    Hsv pixel = to_hsv({red[i], green[i], blue[i]});
    pixel.hue = (pixel.hue + steps) & 255;
    const Rgb turned = to_rgb(pixel);
    red[i] = static_cast<std::uint8_t>(turned.red);
    green[i] = static_cast<std::uint8_t>(turned.green);
    blue[i] = static_cast<std::uint8_t>(turned.blue);
  }
}

}  // namespace

void turn_hue(const Planes& picture, double turns, Workspace& workspace) {
  vectorised<add_to_hue>(workspace.instructions, picture, static_cast<int>(turns * 255));
}

}  // namespace tuppence
