// The inverse DCT. Each 16 bytes of a vector hold one row of one block, so a wider vector simply
// takes more blocks at once.

using Shorts = hn::CappedTag<std::int16_t, kGroupWidth>;
using Ints = hn::Repartition<std::int32_t, Shorts>;
using BlockRows = std::array<hn::Vec<Shorts>, kBlockSide>;
using Sums = std::array<hn::Vec<Ints>, kBlockSide>;

/// The terms of frequencies u and v in sample x.
HWY_INLINE hn::Vec<Ints> terms(hn::Vec<Shorts> pairs, int x, int u, int v) {
  const std::array<std::int16_t, 2> cosines{kCosines[x][u], kCosines[x][v]};
  return weigh(Ints{}, pairs, cosines.data());
}

/// Transforms half of the columns, from the frequencies paired as (0, 4), (2, 6), (1, 3), (5, 7).
/// The cosines' symmetry lets samples x and 7 - x share all their products.
HWY_INLINE Sums transform_columns(const std::array<hn::Vec<Shorts>, 4>& pairs, hn::Vec<Ints> bias) {
  Sums sums;
  HWY_UNROLL(2)
  for (int outer = 0; outer < 2; ++outer) {
    const auto slow = hn::Add(terms(pairs[0], outer, 0, 4), bias);
    const auto fast = terms(pairs[1], outer, 2, 6);
    HWY_UNROLL(2)
    for (int side = 0; side < 2; ++side) {
      const int x = side == 0 ? outer : 3 - outer;
      const auto even = side == 0 ? hn::Add(slow, fast) : hn::Sub(slow, fast);
      const auto odd = hn::Add(terms(pairs[2], x, 1, 3), terms(pairs[3], x, 5, 7));
      sums[x] = hn::Add(even, odd);
      sums[7 - x] = hn::Sub(even, odd);
    }
  }
  return sums;
}

/// One of the three rounds of a transposition: rows `kApart` apart trade runs of that many values.
template <class Run, int kApart>
HWY_INLINE BlockRows trade_runs(const BlockRows& rows) {
  const hn::Repartition<Run, Shorts> runs;
  BlockRows traded;
  HWY_UNROLL(4)
  for (int pair = 0; pair < 4; ++pair) {
    const int first = pair / kApart * 2 * kApart + pair % kApart;
    const auto a = hn::BitCast(runs, rows[first]);
    const auto b = hn::BitCast(runs, rows[first + kApart]);
    traded[2 * pair] = hn::BitCast(Shorts{}, hn::InterleaveLower(runs, a, b));
    traded[2 * pair + 1] = hn::BitCast(Shorts{}, hn::InterleaveUpper(runs, a, b));
  }
  return traded;
}

/// Transforms each column, and gives it as a row.
template <int kShift>
HWY_INLINE BlockRows inverse_dct_pass(const BlockRows& in) {
  const auto a = pair_up(in[0], in[4]);
  const auto b = pair_up(in[2], in[6]);
  const auto c = pair_up(in[1], in[3]);
  const auto d = pair_up(in[5], in[7]);
  const Sums even_columns = transform_columns({a[0], b[0], c[0], d[0]}, half_of(Ints{}, kShift));
  const Sums odd_columns = transform_columns({a[1], b[1], c[1], d[1]}, half_of(Ints{}, kShift));

  BlockRows out;
  HWY_UNROLL(8)
  for (int x = 0; x < kBlockSide; ++x) {
    const auto even = hn::ShiftRight<kShift>(even_columns[x]);
    const auto odd = hn::ShiftLeft<16>(hn::ShiftRight<kShift>(odd_columns[x]));
    out[x] = hn::OddEven(hn::BitCast(Shorts{}, odd), hn::BitCast(Shorts{}, even));
  }
  return trade_runs<std::int64_t, 4>(trade_runs<std::int32_t, 2>(trade_runs<std::int16_t, 1>(out)));
}

inline void inverse_dct(BlockGroup& group, const QuantizationTable& table, std::uint8_t* out,
                        std::ptrdiff_t stride) {
  const Shorts d;
  const hn::Rebind<std::uint8_t, Shorts> levels;
  for (std::size_t left = 0; left < kGroupWidth; left += hn::Lanes(d)) {
    BlockRows rows;
    HWY_UNROLL(8)
    for (int y = 0; y < kBlockSide; ++y) {
      std::int16_t* values = &group.values[y * kGroupWidth + left];
      rows[y] = hn::Mul(hn::Load(d, values), hn::LoadDup128(d, &table[y * kBlockSide]));
      hn::Store(hn::Zero(d), d, values);
    }
    rows = inverse_dct_pass<kRowShift>(inverse_dct_pass<kColumnShift>(rows));
    HWY_UNROLL(8)
    for (int y = 0; y < kBlockSide; ++y) {
      hn::StoreU(hn::DemoteTo(levels, hn::Add(rows[y], hn::Set(d, kMidLevel))), levels,
                 out + y * stride + left);
    }
  }
}
