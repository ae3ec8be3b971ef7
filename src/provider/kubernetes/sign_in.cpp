#include "provider/kubernetes/sign_in.h"

#include <utility>

#include "base/text.h"
#include "net/timestamps.h"
#include "node/child.h"
#include "provider/kubernetes/document.h"
#include "provider/kubernetes/kubeconfig.h"
#include "provider/kubernetes/options.h"

namespace tuppence::kubernetes {
namespace {

/// Gives the `status` of the ExecCredential that it prints. No error quotes that output.
Result<Json> run_plugin(const CredentialPlugin& plugin, const Environment& environment,
                        const Patience& patience) {
  const std::string name = "the credential plugin " + plugin.words.front();
  Program program{plugin.words, plugin.variables};
  program.environment.insert(environment.begin(), environment.end());
  const auto finished = run_to_end(program, {}, patience);
  if (!finished && finished.error().kind == ErrorKind::kNotFound) {
    return bad_input("{} is not installed", name)
        .with_remedy("{}", plugin.install_hint.empty() ? "Install it." : trim(plugin.install_hint));
  }
  if (!finished) return finished.error().at(name);
  if (finished->exit_code != 0) {
    return failure("{} failed with status {}: {}", name, finished->exit_code,
                   trim(finished->errors))
        .with_remedy("Sign in to the cluster again, until kubectl works.");
  }
  Json status = field(parse_json(finished->output).value_or(nullptr), {"status"});
  if (text_at(status, {"token"}).empty() && text_at(status, {"clientKeyData"}).empty()) {
    return bad_input("{} printed no ExecCredential with a token or a certificate", name);
  }
  return status;
}

}  // namespace

Result<SignIn> sign_in(const Fleet& fleet, const Patience& patience) {
  Kubeconfig config =
      TRY(read_kubeconfig(fleet.all(kKubeconfigOption), fleet.option(kContextOption)));
  SignIn signed_in{.server = config.server};
  if (config.plugin) {
    const Json credential = TRY(run_plugin(*config.plugin, fleet.environment, patience));
    config.token = text_at(credential, {"token"});
    if (std::string key = text_at(credential, {"clientKeyData"}); !key.empty()) {
      config.tls.key = std::move(key);
      config.tls.certificate = text_at(credential, {"clientCertificateData"});
    }
    signed_in.expiry = parse_iso_time(text_at(credential, {"expirationTimestamp"}));
  }
  // As with kubectl, a token is never sent in the clear.
  if (!config.token.empty() && config.server.is_secure) {
    signed_in.headers["authorization"] = "Bearer " + config.token;
  }
  config.tls.trusts_anyone |= !config.server.is_secure;
  const Environment proxies =
      config.proxy.empty() ? fleet.environment : Environment{{"https_proxy", config.proxy}};
  signed_in.web = TRY(WebClient::with_tls(proxies, config.tls));
  return signed_in;
}

}  // namespace tuppence::kubernetes
