// The two passes of a resize.

/// One output pixel to a vector, with a channel in each lane. `kCount` is the number of taps if
/// that is known, or 0. `kRows` rows go together, and share the loading of the weights.
template <int kCount, int kRows>
HWY_INLINE void resize_rows(const PixelView& rows, int y, const Taps& taps, Pixels& out) {
  const hn::Full128<std::int32_t> d;
  const hn::Full128<std::uint8_t> bytes;
  const hn::Full64<std::uint8_t> two_pixels;
  const hn::Full32<std::uint8_t> one_pixel;
  static constexpr std::array<std::uint8_t, 16> kPairByChannel{0, 0x80, 4, 0x80, 1, 0x80, 5, 0x80,
                                                               2, 0x80, 6, 0x80, 3, 0x80, 7, 0x80};
  const auto pair_by_channel = hn::LoadU(bytes, kPairByChannel.data());

  // In locals, since the compiler must assume that a store of bytes changes anything in memory.
  const int count = kCount > 0 ? kCount : taps.count;
  const std::int16_t* weights = taps.weights.data();
  const std::uint8_t* source = rows.row(y);
  const std::ptrdiff_t source_stride = rows.stride;
  std::uint8_t* target = out.row(y);
  const std::ptrdiff_t target_stride = out.view().stride;

  for (const int first : taps.first) {
    std::array<hn::Vec<decltype(d)>, kRows> sums;
    sums.fill(half_of(d, kWeightBits));
    HWY_UNROLL(3)
    for (int k = 0; k < count; k += 2) {
      HWY_UNROLL(4)
      for (int row = 0; row < kRows; ++row) {
        const auto pixels =
            hn::LoadU(two_pixels, source + row * source_stride + (first + k) * kPixelBytes);
        sums[row] = hn::Add(
            sums[row], weigh(d, hn::TableLookupBytesOr0(pixels, pair_by_channel), weights + k));
      }
    }
    HWY_UNROLL(4)
    for (int row = 0; row < kRows; ++row) {
      hn::StoreU(hn::DemoteTo(one_pixel, hn::ShiftRight<kWeightBits>(sums[row])), one_pixel,
                 target + row * target_stride);
    }
    weights += count;
    target += kPixelBytes;
  }
}

template <int kCount>
void resize_across_with(const PixelView& rows, const Taps& taps, Pixels& out) {
  int y = 0;
  for (; y + 4 <= rows.size.height; y += 4) resize_rows<kCount, 4>(rows, y, taps, out);
  for (; y < rows.size.height; ++y) resize_rows<0, 1>(rows, y, taps, out);
}

inline void resize_across(const PixelView& rows, const Taps& taps, Pixels& out) {
  switch (taps.count) {
    case 2: resize_across_with<2>(rows, taps, out); break;
    case 4: resize_across_with<4>(rows, taps, out); break;
    case 6: resize_across_with<6>(rows, taps, out); break;
    default: resize_across_with<0>(rows, taps, out); break;
  }
}

/// One pixel to a lane, and a vector for each channel, which parts the channels at no extra cost.
inline void resize_down(const PixelView& rows, const Taps& taps, int y, const Planes& out) {
  const hn::ScalableTag<std::int32_t> d;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  const hn::Repartition<std::uint16_t, decltype(d)> halves;
  const hn::Rebind<std::uint8_t, decltype(d)> levels;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int width = rows.size.width;
  if (width < lanes) {
    kReferenceKernels.resize_down(rows, taps, y, out);
    return;
  }

  const PixelView source = rows.crop({0, taps.first[y], width, rows.size.height - taps.first[y]});
  const int count = taps.count;
  const std::int16_t* weights = taps.weights_of(y);
  const std::array targets{out.row(0, y), out.row(1, y), out.row(2, y)};
  const auto low_byte = hn::Set(halves, 0xFF);
  for (int next = 0; next < width; next += lanes) {
    const int x = std::min(next, width - lanes);  // The last vector overlaps the one before.
    const auto load = [&](int row) HWY_ATTR {
      return hn::BitCast(halves, hn::LoadU(bytes, source.row(row) + x * kPixelBytes));
    };
    auto red = half_of(d, kWeightBits);
    auto green = red;
    auto blue = red;
    for (int k = 0; k < count; k += 2) {
      const auto [red_green, blue_unused] =
          pair_up(load(k), load(std::min(k + 1, source.size.height - 1)));
      red = hn::Add(red, weigh(d, hn::And(red_green, low_byte), weights + k));
      green = hn::Add(green, weigh(d, hn::ShiftRight<8>(red_green), weights + k));
      blue = hn::Add(blue, weigh(d, hn::And(blue_unused, low_byte), weights + k));
    }
    hn::StoreU(hn::DemoteTo(levels, hn::ShiftRight<kWeightBits>(red)), levels, targets[0] + x);
    hn::StoreU(hn::DemoteTo(levels, hn::ShiftRight<kWeightBits>(green)), levels, targets[1] + x);
    hn::StoreU(hn::DemoteTo(levels, hn::ShiftRight<kWeightBits>(blue)), levels, targets[2] + x);
  }
}
