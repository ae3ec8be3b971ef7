// A shell in a pod, as `kubectl exec --stdin` opens one.
#pragma once

#include <memory>
#include <string>

#include "provider/kubernetes/api_server.h"

namespace tuppence::kubernetes {

/// Runs `sh -c SCRIPT`. If that fails, so does a read, with the end of its standard error.
Result<std::unique_ptr<Stream>> open_pod_shell(ApiServer& api, const std::string& pod,
                                               const std::string& script, const Patience& patience);

}  // namespace tuppence::kubernetes
