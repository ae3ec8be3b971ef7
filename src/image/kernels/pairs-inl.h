// Sums of products of 16-bit numbers, two to each 32-bit lane. On x86 a pair costs a single
// multiplication. Like the other -inl.h files, kernels.cpp includes this once for each instruction
// set, inside that set's namespace.

/// Makes each lane hold a number from `a` and the one in the same place of `b`: for the even
/// places, and for the odd ones.
template <class V>
HWY_INLINE std::array<V, 2> pair_up(V a, V b) {
  const hn::DFromV<V> halves;
  const hn::Repartition<std::uint32_t, decltype(halves)> words;
  const auto b_up = hn::BitCast(halves, hn::ShiftLeft<16>(hn::BitCast(words, b)));
  const auto a_down = hn::BitCast(halves, hn::ShiftRight<16>(hn::BitCast(words, a)));
  return {hn::OddEven(b_up, a), hn::OddEven(b, a_down)};
}

/// Gives `first * weights[0] + second * weights[1]` for the pair in each lane.
template <class D, class Pairs>
HWY_INLINE hn::Vec<D> weigh(D d, Pairs pairs, const std::int16_t* weights) {
  const hn::Repartition<std::int16_t, D> halves;
  std::int32_t both = 0;
  std::memcpy(&both, weights, sizeof both);
  auto rest = hn::Zero(d);
  const auto products = hn::ReorderWidenMulAccumulate(
      d, hn::BitCast(halves, pairs), hn::BitCast(halves, hn::Set(d, both)), hn::Zero(d), rest);
  return hn::RearrangeToOddPlusEven(products, rest);
}

/// What to add before dropping `bits`, in order to round to the nearest.
template <class D>
HWY_INLINE hn::Vec<D> half_of(D d, int bits) {
  return hn::Set(d, 1 << (bits - 1));
}
