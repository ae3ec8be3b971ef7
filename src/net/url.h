// Addresses that begin with http:// or https://.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "net/loopback.h"

namespace tuppence {

struct Url {
  bool is_secure = true;
  std::string host;  ///< In lower case. An IPv6 address has no brackets.
  Port port = 443;
  std::string target;  ///< The path and the query, percent-encoded. May be empty.
  std::string login;   ///< "USER:PASSWORD", decoded, if the address had one.

  static Result<Url> parse(std::string_view text);

  [[nodiscard]] std::string host_and_port() const;

  /// What the Host header holds: the port is left out if it is the usual one.
  [[nodiscard]] std::string authority() const;

  /// The scheme and the authority.
  [[nodiscard]] std::string origin() const;

  [[nodiscard]] bool is_loopback() const;

  /// With `rest`, which begins with a slash, after this address's own path.
  [[nodiscard]] Url followed_by(std::string_view rest) const;
};

}  // namespace tuppence
