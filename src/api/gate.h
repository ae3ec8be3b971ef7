// Who may use the API: whoever can read the token's file. The token travels in a header and never
// in a cookie, so a browser lends it to no other site, and to no other port of this machine.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/clock.h"
#include "net/http.h"

namespace tuppence {

class Gate {
 public:
  explicit Gate(std::string token) : token_(std::move(token)) {}

  [[nodiscard]] bool admits(const HttpRequest& request) const;

  /// A stand-in for the token that is good once, and briefly. It is for a browser's command line,
  /// which other users can read.
  std::string issue_ticket(Instant now);

  /// Gives the token.
  std::optional<std::string> redeem(const std::string& ticket, Instant now);

 private:
  std::string token_;
  std::map<std::string, Instant> expiry_by_ticket_;
};

}  // namespace tuppence
