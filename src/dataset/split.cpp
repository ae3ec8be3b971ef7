#include "dataset/split.h"

#include "base/random.h"
#include "base/text.h"

namespace tuppence {
namespace {

constexpr std::uint32_t kMillion = 1'000'000;

std::uint64_t held_out_of(std::uint64_t whole, const Split& split) {
  return (whole * split.held_out_per_million + kMillion / 2) / kMillion;
}

}  // namespace

Result<Split> Split::parse(std::string_view text) {
  const auto parts = split(text, ',');
  const auto value = [](std::string_view part) { return part.substr(part.find('=') + 1); };
  const bool is_validation = text.starts_with("val=");
  const double share = parse_number<double>(value(parts.front())).value_or(0);
  const bool has_seed = parts.size() == 2 && parts.back().starts_with("seed=");
  const auto seed = parse_number<std::uint64_t>(has_seed ? value(parts.back()) : "0");
  if ((!is_validation && !text.starts_with("train=")) || share <= 0 || share >= 1 || !seed ||
      (parts.size() > 1 && !has_seed)) {
    return bad_input("'#{}' is not a split", text)
        .with_remedy("Give a share between 0 and 1, as in #train=0.9 or #val=0.1,seed=3.");
  }
  const auto millionths = static_cast<std::uint32_t>(std::lround(share * kMillion));
  return Split{is_validation, is_validation ? millionths : kMillion - millionths, *seed};
}

std::string Split::text() const {
  const double share = is_validation ? held_out_per_million : kMillion - held_out_per_million;
  return fmt::format("{}={},seed={}", is_validation ? "val" : "train", share / kMillion, seed);
}

std::uint64_t Split::size(std::uint64_t whole) const {
  return is_validation ? held_out_of(whole, *this) : whole - held_out_of(whole, *this);
}

std::uint64_t Split::pick(std::uint64_t index, std::uint64_t whole) const {
  const std::uint64_t stretches = held_out_of(whole, *this);
  const auto begin_of = [&](std::uint64_t stretch) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(stretch) * whole / stretches);
  };
  const auto drawn_from = [&](std::uint64_t stretch) {
    const std::uint64_t length = begin_of(stretch + 1) - begin_of(stretch);
    return begin_of(stretch) + Random{seed, stretch}.next() % length;
  };
  if (is_validation) return drawn_from(index);
  if (stretches == 0) return index;

  // Stretch s has begin_of(s) - s training samples before it, which is s * (whole - stretches) /
  // stretches rounded down. This is the last s for which that is no more than `index`.
  const auto stretch = static_cast<std::uint64_t>(
      (static_cast<__uint128_t>(index + 1) * stretches - 1) / (whole - stretches));
  const std::uint64_t sample = index + stretch;
  return sample < drawn_from(stretch) ? sample : sample + 1;
}

}  // namespace tuppence
