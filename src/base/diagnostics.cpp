#include "base/diagnostics.h"

#include <array>
#include <cstdio>
#include <ctime>

namespace tuppence {

void log_event(std::string_view text) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%FT%TZ", gmtime_r(&now, &parts));
  std::fprintf(stderr, "%s %.*s\n", stamp.data(), static_cast<int>(text.size()), text.data());
}

}  // namespace tuppence
