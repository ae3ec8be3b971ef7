// From a fleet's kubeconfig to a client that its API server will know.
#pragma once

#include <memory>
#include <optional>

#include "net/web_client.h"
#include "provider/fleet.h"

namespace tuppence::kubernetes {

struct SignIn {
  Url server;
  std::unique_ptr<WebClient> web;
  HttpHeaders headers;  ///< For every request.
  std::optional<Time> expiry;
  Instant made_at = steady_time();
};

/// Reads the kubeconfig anew, and runs its credential plugin if it has one.
Result<SignIn> sign_in(const Fleet& fleet, const Patience& patience);

}  // namespace tuppence::kubernetes
