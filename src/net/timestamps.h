// Times as web services write them. Fractions of a second are dropped.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace tuppence {

/// "Fri, 24 May 2013 00:00:00 GMT".
std::optional<Time> parse_http_time(std::string_view text);

/// "2013-05-24T00:00:00.000Z" or "2013-05-24T02:00:00+02:00".
std::optional<Time> parse_iso_time(std::string_view text);

/// "20130524T000000Z".
std::string compact_time(Time time);

}  // namespace tuppence
