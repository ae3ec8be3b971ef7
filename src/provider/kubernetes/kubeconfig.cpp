#include "provider/kubernetes/kubeconfig.h"

#include <utility>

#include "base/folder.h"
#include "base/text.h"
#include "net/base64.h"
#include "net/variables.h"
#include "provider/kubernetes/document.h"

namespace tuppence::kubernetes {
namespace {

/// A whole file, or a context, a cluster or a user in it.
struct Part {
  Json json;
  fs::path file;

  /// Paths are relative to the file that they stand in.
  [[nodiscard]] fs::path resolve(const std::string& path) const {
    return file.parent_path() / path;
  }

  /// The content that is given under "KEY-data", or else as a path under "KEY".
  [[nodiscard]] Result<std::string> content_of(const std::string& key) const {
    const std::string data_key = key + "-data";
    if (const std::string data = text_at(json, {data_key.c_str()}); !data.empty()) {
      return at(fmt::format("{}: {}", file.native(), data_key), from_base64(data));
    }
    const std::string path = text_at(json, {key.c_str()});
    if (path.empty()) return "";
    return at(fmt::format("{}: {}", file.native(), key), read_file(resolve(path)));
  }
};

Result<Part> find_part(const std::vector<Part>& files, const std::string& kind,
                       const std::string& name) {
  std::vector<std::string> others;
  for (const Part& file : files) {
    for (const Json& entry : field(file.json, {(kind + "s").c_str()})) {
      others.push_back(text_at(entry, {"name"}));
      if (others.back() == name) return Part{field(entry, {kind.c_str()}), file.file};
    }
  }
  return bad_input("the kubeconfig has no {} '{}'", kind, name)
      .with_remedy("It has {}.", others.empty() ? "none at all" : join(others, ", "));
}

Result<> read_cluster(const Part& cluster, Kubeconfig& config) {
  std::string server = text_at(cluster.json, {"server"});
  if (server.find("://") == std::string::npos) server.insert(0, "https://");
  config.server = TRY(at(cluster.file.native() + ": server", Url::parse(server)));
  config.proxy = text_at(cluster.json, {"proxy-url"});
  config.tls = {
      .authorities = TRY(cluster.content_of("certificate-authority")),
      .trusts_anyone = field(cluster.json, {"insecure-skip-tls-verify"}) == true,
      .server_name = text_at(cluster.json, {"tls-server-name"}),
      .remedy = fmt::format("Check the cluster's certificate-authority and tls-server-name in {}.",
                            cluster.file.native())};
  return {};
}

/// What a plugin finds in KUBERNETES_EXEC_INFO.
Json briefing_for(const Json& exec, const Part& cluster, const Kubeconfig& config) {
  Json spec = {{"interactive", false}};
  if (field(exec, {"provideClusterInfo"}) == true) {
    Json& told = spec["cluster"];
    for (const char* key : {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url"}) {
      if (cluster.json.contains(key)) told[key] = cluster.json[key];
    }
    told["certificate-authority-data"] = to_base64(config.tls.authorities);
    told["config"] = field(
        item_with(field(cluster.json, {"extensions"}), "name", "client.authentication.k8s.io/exec"),
        {"extension"});
  }
  return {
      {"apiVersion", text_at(exec, {"apiVersion"})}, {"kind", "ExecCredential"}, {"spec", spec}};
}

Result<CredentialPlugin> read_plugin(const Part& user, const Part& cluster,
                                     const Kubeconfig& config) {
  const Json& exec = field(user.json, {"exec"});
  const std::string command = text_at(exec, {"command"});
  if (command.empty()) return bad_input("{}: exec has no command", user.file.native());
  if (field(exec, {"interactiveMode"}) == "Always") {
    return bad_input("the credential plugin {} needs a terminal, and a server has none", command)
        .with_remedy("Set its interactiveMode to IfAvailable, or use a service account's token.");
  }
  CredentialPlugin plugin{
      .words = {contains(command, '/') ? user.resolve(command).native() : command},
      .install_hint = text_at(exec, {"installHint"})};
  for (const Json& word : field(exec, {"args"})) plugin.words.push_back(text_at(word, {}));
  for (const Json& variable : field(exec, {"env"})) {
    plugin.variables[text_at(variable, {"name"})] = text_at(variable, {"value"});
  }
  plugin.variables["KUBERNETES_EXEC_INFO"] = dump_json(briefing_for(exec, cluster, config));
  return plugin;
}

Result<> read_user(const Part& user, const Part& cluster, Kubeconfig& config) {
  for (const char* key : {"auth-provider", "username", "as"}) {
    if (text_at(user.json, {key}).empty()) continue;
    return bad_input("{}: signing in with '{}' is not supported", user.file.native(), key)
        .with_remedy("Use a client certificate, a token or an exec plugin.");
  }
  config.tls.certificate = TRY(user.content_of("client-certificate"));
  config.tls.key = TRY(user.content_of("client-key"));
  const std::string from_file = TRY(user.content_of("tokenFile"));
  config.token = trim(from_file.empty() ? text_at(user.json, {"token"}) : from_file);
  if (config.token.empty() && !field(user.json, {"exec"}).is_null()) {
    config.plugin = TRY(read_plugin(user, cluster, config));
  }
  return {};
}

}  // namespace

Result<std::vector<std::string>> default_kubeconfigs(const Environment& environment) {
  const std::string list =
      first_variable(environment, {"KUBECONFIG"})
          .value_or(first_variable(environment, {"HOME"}).value_or("") + "/.kube/config");
  std::vector<std::string> files;
  for (const std::string_view path : split(list, ':')) {
    std::error_code unused;
    if (path_exists(path)) files.push_back(fs::absolute(path, unused));
  }
  if (!files.empty()) return files;
  return bad_input("there is no kubeconfig at {}", list)
      .with_remedy("Name one with --kubeconfig, or in $KUBECONFIG.");
}

Result<Kubeconfig> read_kubeconfig(const std::vector<std::string>& files, std::string context) {
  std::vector<Part> parts;
  for (const std::string& file : files) {
    parts.push_back({TRY(at(file, parse_document(TRY(read_file(file))))), file});
    if (context.empty()) context = text_at(parts.back().json, {"current-context"});
  }
  if (context.empty()) {
    return bad_input("{} has no current context", join(files, ":"))
        .with_remedy("Name one with --context.");
  }
  const Json chosen = TRY(find_part(parts, "context", context)).json;
  Kubeconfig config{.context = std::move(context), .space = text_at(chosen, {"namespace"})};
  if (config.space.empty()) config.space = "default";
  const Part cluster = TRY(find_part(parts, "cluster", text_at(chosen, {"cluster"})));
  TRY(read_cluster(cluster, config));
  if (const std::string user = text_at(chosen, {"user"}); !user.empty()) {
    TRY(read_user(TRY(find_part(parts, "user", user)), cluster, config));
  }
  return config;
}

}  // namespace tuppence::kubernetes
