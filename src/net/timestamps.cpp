#include "net/timestamps.h"

#include <array>
#include <cstring>
#include <ctime>

namespace tuppence {
namespace {

/// A time with no zone is in UTC.
std::optional<Time> parse_time(const std::string& text, const char* format) {
  std::tm parts{};
  const char* rest = ::strptime(text.c_str(), format, &parts);
  if (rest == nullptr) return std::nullopt;
  std::tm zone{};
  ::strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
  return Time(std::chrono::seconds(::timegm(&parts) - zone.tm_gmtoff));
}

}  // namespace

std::optional<Time> parse_http_time(std::string_view text) {
  return parse_time(std::string(text), "%a, %d %b %Y %H:%M:%S");
}

std::optional<Time> parse_iso_time(std::string_view text) {
  return parse_time(std::string(text), "%Y-%m-%dT%H:%M:%S");
}

std::string compact_time(Time time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%SZ", ::gmtime_r(&seconds, &parts));
  return text.data();
}

}  // namespace tuppence
