// From a JPEG's three channels to interleaved RGB.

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

inline void ycc_to_rgb(const YccRow& row, int count, std::uint8_t* out) {
  const hn::CappedTag<std::int32_t, kKernelSlack / kPixelBytes> d;
  const hn::Rebind<std::uint8_t, decltype(d)> samples;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  const YccRow in = row;
  for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
    const auto load = [&](const std::uint8_t* from)
                          HWY_ATTR { return hn::PromoteTo(d, hn::LoadU(samples, from + x)); };
    const auto luma = hn::Or(hn::ShiftLeft<kColourBits>(load(in.luma)), half_of(d, kColourBits));
    const auto blue = hn::Sub(load(in.blue), hn::Set(d, kMidLevel));
    const auto red = hn::Sub(load(in.red), hn::Set(d, kMidLevel));
    const auto level = [&](auto difference) HWY_ATTR {
      const auto sum = hn::ShiftRight<kColourBits>(hn::Add(luma, difference));
      return hn::Min(hn::Max(sum, hn::Zero(d)), hn::Set(d, 255));
    };
    const auto r = level(hn::Mul(red, hn::Set(d, kRedFromRed)));
    const auto g = level(hn::Add(hn::Mul(blue, hn::Set(d, kGreenFromBlue)),
                                 hn::Mul(red, hn::Set(d, kGreenFromRed))));
    const auto b = level(hn::Mul(blue, hn::Set(d, kBlueFromBlue)));
    const auto pixels = hn::Or(r, hn::Or(hn::ShiftLeft<8>(g), hn::ShiftLeft<16>(b)));
    hn::StoreU(hn::BitCast(bytes, pixels), bytes, out + x * kPixelBytes);
  }
}
