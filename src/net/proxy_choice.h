// Which proxy, if any, the usual variables name for an address.
#pragma once

#include <optional>

#include "base/host.h"
#include "net/url.h"

namespace tuppence {

/// Goes by https_proxy, http_proxy and no_proxy, in either case. Loopback is never proxied.
Result<std::optional<Url>> choose_proxy(const Url& url, const Environment& environment);

}  // namespace tuppence
