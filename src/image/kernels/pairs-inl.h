// Sums of products of 16-bit numbers, two to each 32-bit lane. On x86 a pair costs a single
// multiplication. Like the other -inl.h files, kernels.cpp includes this once for each instruction
// set, inside that set's namespace.

template <class D>
using Halves = hn::Repartition<std::int16_t, D>;

/// Gives the sum of the two products in each lane.
template <class D, class A, class B>
HWY_INLINE hn::Vec<D> weigh(D d, A pairs, B weights) {
  auto rest = hn::Zero(d);
  const auto products = hn::ReorderWidenMulAccumulate(
      d, hn::BitCast(Halves<D>{}, pairs), hn::BitCast(Halves<D>{}, weights), hn::Zero(d), rest);
  return hn::RearrangeToOddPlusEven(products, rest);
}

/// The pair in every lane.
template <class D>
HWY_INLINE hn::Vec<D> spread(D d, Pair pair) {
  return hn::Set(d, std::bit_cast<std::int32_t>(pair));
}

/// Pairs the lanes of `a` and `b`, each without its lowest `kShift` bits.
template <int kShift, class V>
HWY_INLINE auto pair_up(V a, V b) {
  const Halves<hn::DFromV<V>> halves;
  if constexpr (kShift < 16) b = hn::ShiftLeft<16 - kShift>(b);
  if constexpr (kShift > 16) b = hn::ShiftRight<kShift - 16>(b);
  return hn::OddEven(hn::BitCast(halves, b), hn::BitCast(halves, hn::ShiftRight<kShift>(a)));
}

/// What to add before dropping `bits`, in order to round to the nearest.
template <class D>
HWY_INLINE hn::Vec<D> half_of(D d, int bits) {
  return hn::Set(d, 1 << (bits - 1));
}

template <class V>
HWY_INLINE V up_to(int most, V values) {
  const hn::DFromV<V> d;
  return hn::Min(hn::Max(values, hn::Zero(d)), hn::Set(d, most));
}

/// Transposes each 4 by 4 square of 32-bit lanes.
template <class V>
HWY_INLINE std::array<V, 4> transpose(V a, V b, V c, V d) {
  const hn::DFromV<V> same;
  const hn::Repartition<std::int32_t, decltype(same)> words;
  const hn::Repartition<std::int64_t, decltype(same)> doubles;
  const auto lower = [&](auto runs, V x, V y) HWY_ATTR {
    return hn::BitCast(same, hn::InterleaveLower(runs, hn::BitCast(runs, x), hn::BitCast(runs, y)));
  };
  const auto upper = [&](auto runs, V x, V y) HWY_ATTR {
    return hn::BitCast(same, hn::InterleaveUpper(runs, hn::BitCast(runs, x), hn::BitCast(runs, y)));
  };
  const std::array ab{lower(words, a, b), upper(words, a, b)};
  const std::array cd{lower(words, c, d), upper(words, c, d)};
  return {lower(doubles, ab[0], cd[0]), upper(doubles, ab[0], cd[0]), lower(doubles, ab[1], cd[1]),
          upper(doubles, ab[1], cd[1])};
}
