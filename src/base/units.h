// Byte counts, money and durations, as people write and read them.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/error.h"

namespace tuppence {

struct Bytes {
  std::uint64_t count = 0;

  auto operator<=>(const Bytes&) const = default;
  Bytes& operator+=(Bytes other) {
    count += other.count;
    return *this;
  }
};

constexpr Bytes megabytes(std::uint64_t count) { return {count * 1'000'000}; }
constexpr Bytes gigabytes(std::uint64_t count) { return {count * 1'000'000'000}; }

/// US dollars.
struct Money {
  double dollars = 0;

  auto operator<=>(const Money&) const = default;
};

struct HourlyPrice {
  Money per_hour;

  [[nodiscard]] Money cost_of(Duration time) const {
    return {per_hour.dollars * to_seconds(time) / 3600};
  }
};

/// "32GB", "1.5 TiB", "512m". The unit is required: a bare 32 could mean anything.
Result<Bytes> parse_bytes(std::string_view text);

/// "90s", "1.5h", "1h30m", "2 days". A bare number is seconds.
Result<Duration> parse_duration(std::string_view text);

/// "40", "$12.50".
Result<Money> parse_money(std::string_view text);

std::string to_string(Bytes bytes);
std::string to_string(Money money);
std::string to_string(Duration duration);

}  // namespace tuppence
