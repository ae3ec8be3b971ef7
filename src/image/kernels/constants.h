// The fixed-point numbers that make our JPEG decoding equal libjpeg's to the bit.
#pragma once

#include <array>
#include <cstdint>

namespace tuppence {

/// Sample x of a line is the sum over u of kCosines[x][u] times coefficient u. For x from 4, take
/// row 7 - x with its odd terms negated. These are cos((2x + 1) u pi / 16) x sqrt(2) x 2^13 as they
/// come out of libjpeg's factorisation, whose rounding leaves some of them off by one.
inline constexpr std::array<std::array<std::int16_t, 8>, 4> kCosines{{
    {8192, 11363, 10703, 9633, 8192, 6437, 4433, 2260},
    {8192, 9633, 4433, -2259, -8192, -11362, -10704, -6436},
    {8192, 6437, -4433, -11362, -8192, 2261, 10704, 9633},
    {8192, 2260, -10703, -6436, 8192, 9633, -4433, -11363},
}};

// The pass down the columns keeps two extra bits; the pass along the rows drops them, and divides
// by 8.
inline constexpr int kColumnShift = 11;
inline constexpr int kRowShift = 18;

inline constexpr int kMidLevel = 128;

// JFIF's conversion to RGB, times 2^16.
inline constexpr int kColourBits = 16;
inline constexpr int kRedFromRed = 91'881;
inline constexpr int kGreenFromBlue = -22'554;
inline constexpr int kGreenFromRed = -46'802;
inline constexpr int kBlueFromBlue = 116'130;

// What is left of those for red and for blue after once and twice the sample, times 2^15. They
// round alike for every sample.
inline constexpr int kRedFraction = (kRedFromRed - (1 << kColourBits)) / 2;
inline constexpr int kBlueFraction = (kBlueFromBlue - (2 << kColourBits)) / 2;

/// What upsampling adds, in sixteenths, before it rounds down an even and an odd sample. The two
/// differ so that the picture gets no lighter on average.
constexpr std::array<std::uint16_t, 2> upsampling_bias(bool is_half_height) {
  if (is_half_height) return {8, 7};
  return {4, 8};
}

}  // namespace tuppence
