// The loop that reads a JPEG's codes, which is the largest part of the loader's work. It has no
// vectors, but gains from the shifts that came with AVX2. jpeg/lanes.h explains the design.

/// The unread bits of a lane are at the top of a word. Below them is a single one, the marker, and
/// then zeros. So the word becomes zero if too many are taken, and the zeros count those that were.
/// Bit 0 is kept clear, so that Shortcut::kNone is always too many.
inline constexpr std::uint64_t kMarker = 2;

HWY_INLINE std::size_t bits_taken(std::uint64_t bits) { return __builtin_ctzll(bits) - 1; }

HWY_INLINE std::uint64_t refill(Lanes::Cursor& cursor, std::size_t taken) {
  cursor.at += taken / 8;
  return ((bits_at(cursor.at) & ~(kMarker - 1)) | kMarker) << taken % 8;
}

/// Changes nothing if it fails.
HWY_INLINE bool take_shortcut(Lanes& lanes, int lane, std::uint64_t& bits, std::size_t& step) {
  const std::size_t table = lanes.route[step].table;
  const std::size_t index = table + (bits >> (table & Lanes::kShiftMask));
  const unsigned length = lanes.shortcuts[index].length;
  const std::uint64_t rest = bits << length;
  if (rest == 0) [[unlikely]]
    return false;

  const std::size_t from = lanes.route[step].step;
  step = from + lanes.shortcuts[index].advance;
  lanes.coefficients[lane][lanes.places[from + 1]] = lanes.leads[index];
  lanes.coefficients[lane][lanes.places[step]] = static_cast<std::int16_t>(
      (bits >> (-length & Lanes::kShiftMask)) - lanes.shortcuts[index].bias);
  bits = rest;
  return true;
}

template <int kLanes>
HWY_NOINLINE int take_shortcuts_in(Lanes& lanes) {
  // Of the 55 bits or more in a word, a fifth shortcut would too often want more than are left.
  constexpr int kPerRefill = 4;
  std::array<std::uint64_t, kLanes> bits;
  std::array<std::size_t, kLanes> steps;
  HWY_UNROLL(4)
  for (int lane = 0; lane < kLanes; ++lane) {
    bits[lane] = refill(lanes.cursors[lane], lanes.cursors[lane].bit);
    steps[lane] = lanes.cursors[lane].step;
  }

  const int stuck = [&]() HWY_ATTR {
    for (;;) {
      HWY_UNROLL(16)
      for (int turn = 0; turn < kPerRefill * kLanes; ++turn) {
        const int lane = turn % kLanes;
        if (!take_shortcut(lanes, lane, bits[lane], steps[lane])) return lane;
      }
      HWY_UNROLL(4)
      for (int lane = 0; lane < kLanes; ++lane) {
        bits[lane] = refill(lanes.cursors[lane], bits_taken(bits[lane]));
      }
    }
  }();

  HWY_UNROLL(4)
  for (int lane = 0; lane < kLanes; ++lane) {
    lanes.cursors[lane].bit = bits_taken(bits[lane]);
    lanes.cursors[lane].step = steps[lane];
  }
  return stuck;
}

inline int take_shortcuts(Lanes& lanes, int count) {
  static_assert(Lanes::kCount == 4);
  switch (count) {
    case 1: return take_shortcuts_in<1>(lanes);
    case 2: return take_shortcuts_in<2>(lanes);
    case 3: return take_shortcuts_in<3>(lanes);
    default: return take_shortcuts_in<4>(lanes);
  }
}
