// The two passes of a resize.

/// Rounds the sums of a row and of the one below, and stores them as a RowRing has them.
template <class V>
HWY_INLINE void store_rows(V upper, V lower, std::int16_t* out) {
  const Halves<hn::DFromV<V>> d;
  const auto both = pair_up<kWeightBits - RowRing::kShift>(upper, lower);
  constexpr int kLevels = 255 << RowRing::kShift;
  hn::Store(hn::And(up_to(kLevels, both), hn::Set(d, kLevels)), d, out);
}

/// Calls `resize(upper, lower, out)` for each channel of each two rows.
template <class Resize>
HWY_INLINE void for_each_two_rows(const Planes& strip, std::int16_t* out, std::ptrdiff_t out_width,
                                  const Resize& resize) {
  for (int y = 0; y < strip.whole.height; y += 2) {
    const int below = std::min(y + 1, strip.whole.height - 1);
    HWY_UNROLL(3)
    for (int channel = 0; channel < kChannels; ++channel, out += 2 * out_width) {
      resize(strip.row(channel, y), strip.row(channel, below), out);
    }
  }
}

/// An output to each lane. Bytes can be shuffled only within 16, so each such part of a vector is
/// first given the 16 pixels that hold four taps of its four outputs, which they do at up to a
/// threefold shrink. `kPairs` is `taps.pairs` if that is known, or 0.
template <int kPairs>
void resize_by_shuffles(const Planes strip, const Taps& taps, std::int16_t* out) {
  const hn::CappedTag<std::int32_t, Taps::kPadding> d;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int pairs = kPairs > 0 ? kPairs : taps.pairs;
  const std::ptrdiff_t width = taps.padded_outputs();

  for (int x = 0; x < taps.outputs; x += lanes) {
    const int origin = std::min(taps.first[x], taps.first[x + lanes - 1]);  // They may be mirrored.
    const auto first = hn::Sub(hn::LoadU(d, &taps.first[x]), hn::Set(d, origin));
    const auto word = hn::ShiftRight<2>(hn::Min(hn::Broadcast<0>(first), hn::Broadcast<3>(first)));
    const auto words = hn::IndicesFromVec(d, hn::Add(word, hn::And(hn::Iota(d, 0), hn::Set(d, 3))));
    const auto byte = hn::Sub(first, hn::ShiftLeft<2>(word));
    const auto widen = [&](std::uint32_t tap) HWY_ATTR {  // 0x80 gives a zero.
      const auto offsets = static_cast<std::int32_t>(0x80018000 + tap * 0x00010001);
      return hn::BitCast(bytes,
                         hn::Add(hn::Or(byte, hn::ShiftLeft<16>(byte)), hn::Set(d, offsets)));
    };
    const std::array shuffles{widen(0), widen(2)};
    const std::int16_t* weights = taps.pair(x, 0).data();

    for_each_two_rows(strip, out + 2 * x, width, [&](auto upper, auto lower, auto target) HWY_ATTR {
      auto upper_sum = half_of(d, kWeightBits);
      auto lower_sum = upper_sum;
      HWY_UNROLL(4)
      for (int k = 0; k < pairs; ++k) {
        const auto weight = hn::LoadU(Halves<decltype(d)>{}, weights + 2 * k * width);
        const auto terms = [&](const std::uint8_t* row) HWY_ATTR {
          const auto near = hn::BitCast(d, hn::LoadU(bytes, row + origin + k / 2 * 4));
          const auto pixels = hn::BitCast(bytes, hn::TableLookupLanes(near, words));
          return weigh(d, hn::TableLookupBytesOr0(pixels, shuffles[k % 2]), weight);
        };
        upper_sum = hn::Add(upper_sum, terms(upper));
        lower_sum = hn::Add(lower_sum, terms(lower));
      }
      store_rows(upper_sum, lower_sum, target);
    });
  }
}

/// An output to each vector, with its taps side by side.
inline void resize_by_runs(const Planes strip, const Taps& taps, std::int16_t* out) {
  const hn::FixedTag<std::int32_t, Taps::kPairsPerLoad> d;
  const Halves<decltype(d)> halves;
  const hn::Rebind<std::uint8_t, decltype(halves)> bytes;
  using Four = std::array<hn::Vec<decltype(d)>, 4>;
  const auto totals = [&](const Four& sums) HWY_ATTR {
    const Four parts = transpose(sums[0], sums[1], sums[2], sums[3]);
    return hn::Add(hn::Add(hn::Add(parts[0], parts[1]), hn::Add(parts[2], parts[3])),
                   half_of(d, kWeightBits));
  };
  const std::ptrdiff_t count = 2 * taps.pairs;

  for (int x = 0; x < taps.outputs; x += 4) {
    const std::array first{taps.first[x], taps.first[x + 1], taps.first[x + 2], taps.first[x + 3]};
    const std::int16_t* weights = taps.by_output[x * count / 2].data();
    for_each_two_rows(strip, out + 2 * x, taps.padded_outputs(),
                      [&](auto upper, auto lower, auto target) HWY_ATTR {
                        Four upper_sums{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
                        Four lower_sums = upper_sums;
                        for (int k = 0; k < count; k += 2 * Taps::kPairsPerLoad) {
                          HWY_UNROLL(4)
                          for (int i = 0; i < 4; ++i) {
                            const auto weight = hn::LoadU(halves, weights + i * count + k);
                            const auto terms = [&](const std::uint8_t* row) HWY_ATTR {
                              return weigh(
                                  d, hn::PromoteTo(halves, hn::LoadU(bytes, row + first[i] + k)),
                                  weight);
                            };
                            upper_sums[i] = hn::Add(upper_sums[i], terms(upper));
                            lower_sums[i] = hn::Add(lower_sums[i], terms(lower));
                          }
                        }
                        store_rows(totals(upper_sums), totals(lower_sums), target);
                      });
  }
}

inline void resize_across(const Planes& strip, const Taps& taps, std::int16_t* out) {
  if (!taps.by_output.empty()) {
    resize_by_runs(strip, taps, out);
    return;
  }
  switch (taps.pairs) {
    case 1: resize_by_shuffles<1>(strip, taps, out); break;
    case 2: resize_by_shuffles<2>(strip, taps, out); break;
    case 3: resize_by_shuffles<3>(strip, taps, out); break;
    default: resize_by_shuffles<0>(strip, taps, out); break;
  }
}

using Sums = hn::CappedTag<std::int32_t, Taps::kPadding>;

template <int kPairs>
HWY_INLINE void resize_down_with(const RowRing ring, const Taps& taps, int y, int count,
                                 const RgbRow& out) {
  const Sums d;
  const Halves<Sums> halves;
  const hn::Rebind<std::uint8_t, Halves<Sums>> levels;
  const int lanes = static_cast<int>(hn::Lanes(halves));
  const int pairs = kPairs > 0 ? kPairs : taps.pairs;
  const int first = taps.first[y] / 2;
  const Pair* __restrict weights = &taps.pair(y, 0);
  const RgbRow targets{out[0], out[1], out[2]};
  const std::ptrdiff_t weights_apart = taps.padded_outputs();

  for (int next = 0; next < count; next += lanes) {
    const int x = std::min(next, count - lanes);  // The last vector overlaps the one before.
    std::array<hn::Vec<Sums>, 2 * kChannels> sums{};
    HWY_UNROLL(6)
    for (auto& sum : sums) sum = half_of(d, 16);
    HWY_UNROLL(3)
    for (int k = 0; k < pairs; ++k) {
      const auto weight = spread(d, weights[k * weights_apart]);
      HWY_UNROLL(6)
      for (int i = 0; i < 2 * kChannels; ++i) {
        const auto rows = hn::LoadU(halves, ring.row(first + k, i / 2) + 2 * x + i % 2 * lanes);
        sums[i] = hn::Add(sums[i], weigh(d, rows, weight));
      }
    }
    HWY_UNROLL(3)
    for (int channel = 0; channel < kChannels; ++channel) {
      const auto both = hn::ConcatOdd(halves, hn::BitCast(halves, sums[2 * channel + 1]),
                                      hn::BitCast(halves, sums[2 * channel]));
      hn::StoreU(hn::DemoteTo(levels, both), levels, targets[channel] + x);
    }
  }
}

inline void resize_down(const RowRing& ring, const Taps& taps, int y, int count,
                        const RgbRow& out) {
  if (count < static_cast<int>(hn::Lanes(Halves<Sums>{}))) {
    kReferenceKernels.resize_down(ring, taps, y, count, out);
    return;
  }
  switch (taps.pairs) {
    case 2: resize_down_with<2>(ring, taps, y, count, out); break;
    case 3: resize_down_with<3>(ring, taps, y, count, out); break;
    default: resize_down_with<0>(ring, taps, y, count, out); break;
  }
}
