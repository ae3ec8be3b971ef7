// From a JPEG's three channels to red, green and blue, and between planes and interleaved pixels.

template <class V>
HWY_INLINE V three_and_one(V three, V one) {
  return hn::Add(hn::Add(three, three), hn::Add(three, one));
}

inline void upsample(const ChromaRows& rows, bool is_half_height, int count, std::uint8_t* out) {
  const hn::CappedTag<std::uint16_t, kKernelSlack / 2> d;
  const hn::Rebind<std::uint8_t, decltype(d)> samples;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  const auto column = [rows, d, samples](int x) HWY_ATTR {
    return three_and_one(hn::PromoteTo(d, hn::LoadU(samples, rows.nearer + x)),
                         hn::PromoteTo(d, hn::LoadU(samples, rows.farther + x)));
  };
  const auto [even_bias, odd_bias] = upsampling_bias(is_half_height);
  for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
    const auto here = column(x);
    const auto even = hn::Add(three_and_one(here, column(x - 1)), hn::Set(d, even_bias));
    const auto odd = hn::Add(three_and_one(here, column(x + 1)), hn::Set(d, odd_bias));
    const auto both = hn::Or(hn::ShiftRight<4>(even), hn::ShiftLeft<8>(hn::ShiftRight<4>(odd)));
    hn::StoreU(hn::BitCast(bytes, both), bytes, out + 2 * x);
  }
}

/// Each difference from the luma is a whole multiple of a chroma sample and a fraction of it, so
/// that the factors fit in 16 bits.
inline void ycc_to_rgb(const YccRow& row, int count, const RgbRow& out) {
  const hn::CappedTag<std::int16_t, kKernelSlack> d;
  const hn::Repartition<std::int32_t, decltype(d)> sums;
  const hn::Rebind<std::uint8_t, decltype(d)> samples;
  const auto green_factors = spread(sums, {kGreenFromBlue, kGreenFromRed + (1 << kColourBits)});

  // In locals, since the compiler must assume that a store of bytes changes anything in memory.
  const YccRow in{row.luma, row.blue, row.red};
  const RgbRow targets{out[0], out[1], out[2]};
  for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
    const auto load = [&](const std::uint8_t* from)
                          HWY_ATTR { return hn::PromoteTo(d, hn::LoadU(samples, from + x)); };
    const auto luma = load(in.luma);
    const auto blue = hn::Sub(load(in.blue), hn::Set(d, kMidLevel));
    const auto red = hn::Sub(load(in.red), hn::Set(d, kMidLevel));
    const auto store = [&](int channel, auto whole, auto fraction) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(samples, hn::Add(whole, fraction)), samples, targets[channel] + x);
    };
    const auto green = [&](auto pairs) HWY_ATTR {
      return hn::Add(weigh(sums, pairs, green_factors), half_of(sums, kColourBits));
    };
    const auto even = pair_up<0>(hn::BitCast(sums, blue), hn::BitCast(sums, red));
    const auto odd = pair_up<16>(hn::BitCast(sums, blue), hn::BitCast(sums, red));

    store(0, hn::Add(luma, red), hn::MulFixedPoint15(red, hn::Set(d, kRedFraction)));
    store(1, hn::Sub(luma, red), pair_up<kColourBits>(green(even), green(odd)));
    store(2, hn::Add(luma, hn::Add(blue, blue)),
          hn::MulFixedPoint15(blue, hn::Set(d, kBlueFraction)));
  }
}

inline void interleave(const RgbRow& row, int count, std::uint8_t* out) {
  const hn::ScalableTag<std::uint8_t> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  int x = 0;
  for (; x + lanes <= count; x += lanes) {
    hn::StoreInterleaved4(hn::LoadU(d, row[0] + x), hn::LoadU(d, row[1] + x),
                          hn::LoadU(d, row[2] + x), hn::Zero(d), d, out + x * kPixelBytes);
  }
  kReferenceKernels.interleave({row[0] + x, row[1] + x, row[2] + x}, count - x,
                               out + x * kPixelBytes);
}

inline void part_channels(const std::uint8_t* pixels, int count, const RgbRow& out) {
  const hn::CappedTag<std::uint8_t, 32> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  if (count < lanes) {
    kReferenceKernels.part_channels(pixels, count, out);
    return;
  }
  for (int next = 0; next < count; next += lanes) {
    const int x = std::min(next, count - lanes);  // The last vector overlaps the one before.
    std::array<hn::Vec<decltype(d)>, kPixelBytes> parts{};
    hn::LoadInterleaved4(d, pixels + x * kPixelBytes, parts[0], parts[1], parts[2], parts[3]);
    HWY_UNROLL(3)
    for (int channel = 0; channel < kChannels; ++channel) {
      hn::StoreU(parts[channel], d, out[channel] + x);
    }
  }
}
