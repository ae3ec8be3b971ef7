#include <algorithm>

#include "image/kernels.h"
#include "image/kernels/constants.h"

namespace tuppence {
namespace {

int round_off(int value, int bits) { return (value + (1 << (bits - 1))) >> bits; }
std::uint8_t to_level(int value) { return std::clamp(value, 0, 255); }

template <class Sample>
std::uint8_t blend(const Taps& taps, int output, const Sample& sample) {
  int sum = 0;
  for (int k = 0; k < taps.count; ++k) {
    const int at = std::min(taps.first[output] + k, taps.source_length - 1);
    sum += taps.weights_of(output)[k] * sample(at);
  }
  return round_off(sum, kWeightBits);
}

void resize_across(const PixelView& rows, const Taps& taps, Pixels& out) {
  for (int y = 0; y < rows.size.height; ++y) {
    for (int x = 0; x < taps.outputs(); ++x) {
      for (int channel = 0; channel < kChannels; ++channel) {
        out.row(y)[x * kPixelBytes + channel] =
            blend(taps, x, [&](int at) { return rows.row(y)[at * kPixelBytes + channel]; });
      }
    }
  }
}

void resize_down(const PixelView& rows, const Taps& taps, int y, const Planes& out) {
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int x = 0; x < rows.size.width; ++x) {
      out.row(channel, y)[x] =
          blend(taps, y, [&](int at) { return rows.row(at)[x * kPixelBytes + channel]; });
    }
  }
}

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

void inverse_dct(BlockGroup& group, const QuantizationTable& table, std::uint8_t* out,
                 std::ptrdiff_t stride) {
  for (int left = 0; left < kGroupWidth; left += kBlockSide) {
    Block block{};
    for (int i = 0; i < kBlockArea; ++i) {
      const auto [y, x] = std::div(i, kBlockSide);
      block[y][x] = static_cast<std::int16_t>(group.values[y * kGroupWidth + left + x] * table[i]);
    }
    block = inverse_dct_pass(inverse_dct_pass(block, kColumnShift), kRowShift);
    for (int i = 0; i < kBlockArea; ++i) {
      const auto [y, x] = std::div(i, kBlockSide);
      out[y * stride + left + x] = to_level(block[y][x] + kMidLevel);
    }
  }
  group = {};
}

void upsample(const ChromaRows& rows, bool is_half_height, int count, std::uint8_t* out) {
  const auto column = [&](int x) { return 3 * rows.nearer[x] + rows.farther[x]; };
  const auto [even_bias, odd_bias] = upsampling_bias(is_half_height);
  for (int x = 0; x < count; ++x) {
    *out++ = (3 * column(x) + column(x - 1) + even_bias) >> 4;
    *out++ = (3 * column(x) + column(x + 1) + odd_bias) >> 4;
  }
}

void ycc_to_rgb(const YccRow& row, int count, std::uint8_t* out) {
  for (int x = 0; x < count; ++x, out += kPixelBytes) {
    const int blue = row.blue[x] - kMidLevel;
    const int red = row.red[x] - kMidLevel;
    out[0] = to_level(row.luma[x] + round_off(kRedFromRed * red, kColourBits));
    out[1] =
        to_level(row.luma[x] + round_off(kGreenFromBlue * blue + kGreenFromRed * red, kColourBits));
    out[2] = to_level(row.luma[x] + round_off(kBlueFromBlue * blue, kColourBits));
  }
}

}  // namespace

constinit const Kernels kReferenceKernels{"reference", resize_across, resize_down,
                                          inverse_dct, upsample,      ycc_to_rgb};

}  // namespace tuppence
