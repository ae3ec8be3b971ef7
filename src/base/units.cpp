#include "base/units.h"

#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "base/text.h"

namespace tuppence {
namespace {

struct Unit {
  std::string_view spellings;
  double size;
};

constexpr auto kByteUnits = std::to_array<Unit>({
    {"b", 1},
    {"k kb", 1e3},
    {"m mb", 1e6},
    {"g gb", 1e9},
    {"t tb", 1e12},
    {"ki kib", 0x1p10},
    {"mi mib", 0x1p20},
    {"gi gib", 0x1p30},
    {"ti tib", 0x1p40},
});

constexpr auto kTimeUnits = std::to_array<Unit>({
    {"ms", 1e-3},
    {"s sec secs second seconds", 1},
    {"m min mins minute minutes", 60},
    {"h hr hrs hour hours", 3600},
    {"d day days", 86'400},
    {"w week weeks", 604'800},
});

constexpr double kMostBytes = 1e18;
constexpr double kMostSeconds = 1e10;

/// Removes the leading characters that are in `alphabet`, and the spaces after them.
std::string_view take(std::string_view& text, std::string_view alphabet) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(alphabet));
  text = trim(text.substr(taken.size()));
  return taken;
}

/// Removes one number and its unit from the front of lower-case text.
std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
  const auto number = parse_number<double>(take(text, "0123456789."));
  const std::string_view name = take(text, "abcdefghijklmnopqrstuvwxyz");
  for (const Unit& unit : units) {
    if (number && contains(split(unit.spellings, ' '), name)) return *number * unit.size;
  }
  return std::nullopt;
}

std::optional<double> seconds_in(std::string_view text) {
  if (const auto bare = parse_number<double>(text)) return bare;
  double total = 0;
  do {
    const auto part = take_quantity(text, kTimeUnits);
    if (!part) return std::nullopt;
    total += *part;
  } while (!text.empty());
  return total;
}

}  // namespace

Result<Bytes> parse_bytes(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  std::string_view rest = lower;
  const auto count = take_quantity(rest, kByteUnits);
  if (!count || !rest.empty() || *count > kMostBytes) {
    return bad_input("'{}' is not a size", text)
        .with_remedy("Write a number and a unit, such as 512MB or 32GB.");
  }
  return Bytes{static_cast<std::uint64_t>(std::llround(*count))};
}

Result<Duration> parse_duration(std::string_view text) {
  const auto seconds = seconds_in(to_lower(trim(text)));
  if (!seconds || *seconds < 0 || *seconds > kMostSeconds) {
    return bad_input("'{}' is not a length of time", text)
        .with_remedy("Write a number and a unit, such as 90s, 45m, 1h30m or 2d.");
  }
  return from_seconds(*seconds);
}

Result<Money> parse_money(std::string_view text) {
  std::string_view number = trim(text);
  if (number.starts_with('$')) number.remove_prefix(1);
  const auto dollars = parse_number<double>(number);
  if (!dollars || *dollars < 0) {
    return bad_input("'{}' is not an amount of money", text)
        .with_remedy("Write US dollars as a plain number, such as 40 or 12.50.");
  }
  return Money{*dollars};
}

std::string to_string(Bytes bytes) {
  if (bytes.count < 1000) return fmt::format("{} B", bytes.count);
  auto size = static_cast<double>(bytes.count) / 1000;
  std::string_view prefixes = "kMGTPE";
  for (; size >= 999.5; size /= 1000) prefixes.remove_prefix(1);
  return fmt::format("{:.3g} {}B", size, prefixes.front());
}

std::string to_string(Money money) {
  const bool under_ten_cents = money.dollars > 0 && money.dollars < 0.1;
  return fmt::format("${:.{}f}", money.dollars, under_ten_cents ? 3 : 2);
}

std::string to_string(Duration duration) {
  const double seconds = to_seconds(duration);
  if (seconds < 0.9995) return fmt::format("{:.0f}ms", seconds * 1000);
  if (seconds < 9.95) return fmt::format("{:.2g}s", seconds);
  const auto whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  if (whole < 86'400) return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
  return fmt::format("{}d{:02}h", whole / 86'400, whole / 3600 % 24);
}

}  // namespace tuppence
