#include <algorithm>

#include "image/kernels.h"
#include "image/kernels/constants.h"
#include "image/strips.h"

namespace tuppence {
namespace {

int round_off(int value, int bits) { return (value + (1 << (bits - 1))) >> bits; }
std::uint8_t to_level(int value) { return std::clamp(value, 0, 255); }

/// Leaves every coefficient to be read the plain way.
int take_shortcuts(Lanes& /*lanes*/, int /*count*/) { return 0; }

using Block = std::array<std::array<std::int16_t, kBlockSide>, kBlockSide>;

/// Transforms each column, and gives it as a row.
Block inverse_dct_pass(const Block& in, int shift) {
  Block out{};
  for (int column = 0; column < kBlockSide; ++column) {
    for (int x = 0; x < kBlockSide; ++x) {
      int sum = 0;
      for (int u = 0; u < kBlockSide; ++u) {
        const int sign = x >= 4 && u % 2 == 1 ? -1 : 1;
        sum += sign * kCosines[std::min(x, 7 - x)][u] * in[u][column];
      }
      out[column][x] = static_cast<std::int16_t>(round_off(sum, shift));
    }
  }
  return out;
}

void inverse_dct(std::int16_t* group, const QuantizationTable& table, std::uint8_t* out,
                 std::ptrdiff_t stride) {
  for (int left = 0; left < kGroupWidth; left += kBlockSide) {
    Block block{};
    for (int i = 0; i < kBlockArea; ++i) {
      const auto [y, x] = std::div(i, kBlockSide);
      const int place = place_in_block(y, x);
      block[y][x] =
          static_cast<std::int16_t>(group[place_in_group(left / kBlockSide, place)] * table[place]);
    }
    block = inverse_dct_pass(inverse_dct_pass(block, kColumnShift), kRowShift);
    for (int i = 0; i < kBlockArea; ++i) {
      const auto [y, x] = std::div(i, kBlockSide);
      out[y * stride + left + x] = to_level(block[y][x] + kMidLevel);
    }
  }
  std::fill_n(group, kGroupArea, 0);
}

void upsample(const ChromaRows& rows, bool is_half_height, int count, std::uint8_t* out) {
  const auto column = [&](int x) { return 3 * rows.nearer[x] + rows.farther[x]; };
  const auto [even_bias, odd_bias] = upsampling_bias(is_half_height);
  for (int x = 0; x < count; ++x) {
    *out++ = (3 * column(x) + column(x - 1) + even_bias) >> 4;
    *out++ = (3 * column(x) + column(x + 1) + odd_bias) >> 4;
  }
}

void ycc_to_rgb(const YccRow& row, int count, const RgbRow& out) {
  for (int x = 0; x < count; ++x) {
    const int blue = row.blue[x] - kMidLevel;
    const int red = row.red[x] - kMidLevel;
    out[0][x] = to_level(row.luma[x] + round_off(kRedFromRed * red, kColourBits));
    out[1][x] =
        to_level(row.luma[x] + round_off(kGreenFromBlue * blue + kGreenFromRed * red, kColourBits));
    out[2][x] = to_level(row.luma[x] + round_off(kBlueFromBlue * blue, kColourBits));
  }
}

void interleave(const RgbRow& row, int count, std::uint8_t* out) {
  for (int x = 0; x < count; ++x) {
    for (int channel = 0; channel < kChannels; ++channel) {
      out[x * kPixelBytes + channel] = row[channel][x];
    }
  }
}

void part_channels(const std::uint8_t* pixels, int count, const RgbRow& out) {
  for (int x = 0; x < count; ++x) {
    for (int channel = 0; channel < kChannels; ++channel) {
      out[channel][x] = pixels[x * kPixelBytes + channel];
    }
  }
}

template <class Sample>
std::uint8_t blend(const Taps& taps, int output, const Sample& sample) {
  int sum = 0;
  for (int k = 0; k < 2 * taps.pairs; ++k) {
    sum += taps.weight(output, k) * sample(taps.first[output] + k);
  }
  return to_level(round_off(sum, kWeightBits));
}

void resize_across(const Planes& strip, const Taps& taps, std::int16_t* out) {
  const RowRing rows{out, Strips::kRows / 2, taps.padded_outputs()};
  for (int y = 0; y < strip.whole.height; ++y) {
    for (int channel = 0; channel < kChannels; ++channel) {
      for (int x = 0; x < taps.outputs; ++x) {
        const int level = blend(taps, x, [&](int at) { return strip.row(channel, y)[at]; });
        rows.row(y / 2, channel)[2 * x + y % 2] =
            static_cast<std::int16_t>(level << RowRing::kShift);
      }
    }
  }
}

void resize_down(const RowRing& ring, const Taps& taps, int y, int count, const RgbRow& out) {
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int x = 0; x < count; ++x) {
      out[channel][x] = blend(taps, y, [&](int at) {
        return ring.row(at / 2, channel)[2 * x + at % 2] >> RowRing::kShift;
      });
    }
  }
}

}  // namespace

constinit const Kernels kReferenceKernels{"reference",   take_shortcuts, inverse_dct,
                                          upsample,      ycc_to_rgb,     interleave,
                                          part_channels, resize_across,  resize_down};

}  // namespace tuppence
