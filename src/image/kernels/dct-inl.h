// The inverse DCT. Each 16 bytes of a vector belong to one block, so a wider vector simply takes
// more blocks at once.

using Shorts = hn::CappedTag<std::int16_t, kGroupWidth>;
using Ints = hn::Repartition<std::int32_t, Shorts>;

/// The frequencies of four lines, paired as in kPairedFrequencies, and those lines' samples.
using Frequencies = std::array<hn::Vec<Shorts>, kBlockSide / 2>;
using Samples = std::array<hn::Vec<Ints>, kBlockSide>;

/// The terms of one pair of frequencies in sample x.
HWY_INLINE hn::Vec<Ints> terms(const Frequencies& in, int pair, int x) {
  const Pair cosines{kCosines[x][kPairedFrequencies[2 * pair]],
                     kCosines[x][kPairedFrequencies[2 * pair + 1]]};
  return weigh(Ints{}, in[pair], spread(Ints{}, cosines));
}

/// The cosines' symmetry lets samples x and 7 - x share all their products.
HWY_INLINE Samples transform_lines(const Frequencies& in, hn::Vec<Ints> bias) {
  Samples out{};
  HWY_UNROLL(2)
  for (int outer = 0; outer < 2; ++outer) {
    const auto slow = hn::Add(terms(in, 0, outer), bias);
    const auto fast = terms(in, 1, outer);
    HWY_UNROLL(2)
    for (int side = 0; side < 2; ++side) {
      const int x = side == 0 ? outer : 3 - outer;
      const auto even = side == 0 ? hn::Add(slow, fast) : hn::Sub(slow, fast);
      const auto odd = hn::Add(terms(in, 2, x), terms(in, 3, x));
      out[x] = hn::Add(even, odd);
      out[7 - x] = hn::Sub(even, odd);
    }
  }
  return out;
}

/// Transforms four of the columns, and zeroes them.
HWY_INLINE Samples transform_columns(std::int16_t* group, const QuantizationTable& table,
                                     int half) {
  const Shorts d;
  Frequencies in{};
  HWY_UNROLL(4)
  for (int pair = 0; pair < 4; ++pair) {
    const int row = 2 * pair + half;
    in[pair] = hn::Mul(hn::Load(d, group + row * kGroupWidth),
                       hn::LoadDup128(d, &table[row * kBlockSide]));
    hn::Store(hn::Zero(d), d, group + row * kGroupWidth);
  }
  return transform_lines(in, half_of(Ints{}, kColumnShift));
}

/// Gives the levels of four samples from `x` on, as the bytes of each lane.
HWY_INLINE hn::Vec<Ints> four_levels(const Samples& samples, int x) {
  const auto even = up_to(255, pair_up<kRowShift>(samples[x], samples[x + 2]));
  const auto odd = up_to(255, pair_up<kRowShift>(samples[x + 1], samples[x + 3]));
  return hn::BitCast(Ints{}, hn::Or(even, hn::ShiftLeft<8>(odd)));
}

HWY_INLINE void transform_rows(const Frequencies& in, std::uint8_t* out, std::ptrdiff_t stride) {
  const hn::Repartition<std::uint64_t, Shorts> rows;
  const hn::Repartition<std::uint8_t, Shorts> bytes;
  const hn::Half<decltype(bytes)> line;
  const Samples samples =
      transform_lines(in, hn::Set(Ints{}, (2 * kMidLevel + 1) << (kRowShift - 1)));
  const auto left = four_levels(samples, 0);
  const auto right = four_levels(samples, 4);
  const auto top = hn::BitCast(rows, hn::InterleaveLower(Ints{}, left, right));
  const auto bottom = hn::BitCast(rows, hn::InterleaveUpper(Ints{}, left, right));
  const std::array lines{hn::BitCast(bytes, hn::ConcatEven(rows, bottom, top)),
                         hn::BitCast(bytes, hn::ConcatOdd(rows, bottom, top))};
  HWY_UNROLL(2)
  for (int y = 0; y < 2; ++y) {
    hn::StoreU(hn::LowerHalf(line, lines[y]), line, out + y * stride);
    hn::StoreU(hn::UpperHalf(line, lines[y]), line, out + (y + 2) * stride);
  }
}

inline void inverse_dct(std::int16_t* group, const QuantizationTable& table, std::uint8_t* out,
                        std::ptrdiff_t stride) {
  for (std::size_t left = 0; left < kGroupWidth; left += hn::Lanes(Shorts{})) {
    const Samples even = transform_columns(group + left, table, 0);
    const Samples odd = transform_columns(group + left, table, 1);
    const auto row = [&](int y) HWY_ATTR { return pair_up<kColumnShift>(even[y], odd[y]); };
    HWY_UNROLL(2)
    for (int y = 0; y < kBlockSide; y += 4) {
      transform_rows(transpose(row(y), row(y + 1), row(y + 2), row(y + 3)), out + y * stride + left,
                     stride);
    }
  }
}
