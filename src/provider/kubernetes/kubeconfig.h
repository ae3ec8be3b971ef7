// What the user's kubeconfig files say of one context.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/host.h"
#include "net/tls.h"
#include "net/url.h"

namespace tuppence::kubernetes {

/// A program that prints a credential, such as `aws eks get-token`.
struct CredentialPlugin {
  std::vector<std::string> words;
  Environment variables;  ///< Besides the user's own.
  std::string install_hint;
};

struct Kubeconfig {
  std::string context;
  std::string space;  ///< The context's namespace.
  Url server;
  std::string proxy;
  TlsSettings tls;
  std::string token;
  std::optional<CredentialPlugin> plugin;
};

/// Those of $KUBECONFIG that exist, or else ~/.kube/config.
Result<std::vector<std::string>> default_kubeconfigs(const Environment& environment);

/// Of two files that define a name, the first counts. An empty `context` is the current one. The
/// certificates and the token that it names by their paths are read too.
Result<Kubeconfig> read_kubeconfig(const std::vector<std::string>& files, std::string context);

}  // namespace tuppence::kubernetes
