#include "provider/kubernetes/checkup.h"

#include <array>

#include "base/text.h"
#include "provider/kubernetes/document.h"
#include "provider/kubernetes/kubeconfig.h"
#include "provider/kubernetes/kubernetes_cluster.h"
#include "provider/kubernetes/options.h"

namespace tuppence::kubernetes {
namespace {

using Level = Finding::Level;

constexpr Duration kLongestWait = std::chrono::seconds(15);

struct Right {
  const char* verb;
  const char* resource;
  const char* subresource = "";
  const char* group = "";
  Level if_lacking = Level::kBroken;
};

/// A WebSocket is opened with GET, and newer clusters ask for `create` as well.
constexpr auto kRights = std::to_array<Right>({
    {"create", "jobs", "", "batch"},
    {"list", "jobs", "", "batch"},
    {"delete", "jobs", "", "batch"},
    {"list", "pods"},
    {"deletecollection", "pods"},
    {"get", "pods", "exec"},
    {"create", "pods", "exec"},
    {"list", "events", "", "", Level::kWarning},
});

Result<bool> has_right(ApiServer& api, const Right& right, const std::string& space,
                       const Patience& patience) {
  const Json attributes = {{"namespace", space},
                           {"verb", right.verb},
                           {"group", right.group},
                           {"resource", right.resource},
                           {"subresource", right.subresource}};
  const Json review = {{"apiVersion", "authorization.k8s.io/v1"},
                       {"kind", "SelfSubjectAccessReview"},
                       {"spec", {{"resourceAttributes", attributes}}}};
  const ApiAnswer answer =
      TRY(api.post("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review, patience));
  return field(answer.body, {"status", "allowed"}) == true;
}

class Examiner {
 public:
  Examiner(const Fleet& fleet, const Patron& patron)
      : fleet_(fleet), space_(fleet.option(kNamespaceOption)), cluster_(fleet, patron.owner) {}

  /// Each step needs those before it.
  Checkup run() {
    using Step = std::pair<const char*, Result<std::string> (Examiner::*)()>;
    for (const auto& [subject, step] :
         {Step{"kubeconfig", &Examiner::check_kubeconfig},
          Step{"API server", &Examiner::check_server}, Step{"rights", &Examiner::check_rights},
          Step{"jobs", &Examiner::check_jobs}, Step{"nodes", &Examiner::check_nodes}}) {
      const auto finding = (this->*step)();
      if (!finding) {
        checkup_.add(subject, finding.error());
        checkup_.capacity.trouble = finding.error().message;
        break;
      }
      checkup_.findings.push_back({Level::kGood, subject, *finding});
    }
    return checkup_;
  }

 private:
  Result<std::string> check_kubeconfig() {
    const Kubeconfig config =
        TRY(read_kubeconfig(fleet_.all(kKubeconfigOption), fleet_.option(kContextOption)));
    if (config.tls.trusts_anyone) {
      checkup_.findings.push_back(
          {Level::kWarning, "kubeconfig", "the API server's certificate is not checked",
           "Replace insecure-skip-tls-verify with the cluster's certificate-authority."});
    }
    return fmt::format("the context {} is of {}", config.context, config.server.origin());
  }

  Result<std::string> check_server() {
    const auto version = cluster_.api().get("/version", patience_);
    if (version) return "it runs Kubernetes " + text_at(version->body, {"gitVersion"});
    if (!version.error().remedy.empty()) return version.error();
    return version.error().with_remedy(
        "Check that `kubectl --context {} version` works, and any VPN that the cluster needs.",
        fleet_.option(kContextOption));
  }

  Result<std::string> check_rights() {
    const std::string remedy = fmt::format(
        "Check the namespace's name. Have the Role of docs/kubernetes.md bound to you in {}.",
        space_);
    std::vector<std::string> lacking;
    for (const Right& right : kRights) {
      if (TRY(has_right(cluster_.api(), right, space_, patience_))) continue;
      const std::string name = fmt::format("{} {}{}{}", right.verb, right.resource,
                                           *right.subresource != 0 ? "/" : "", right.subresource);
      if (right.if_lacking == Level::kBroken) {
        lacking.push_back(name);
      } else {
        checkup_.findings.push_back(
            {Level::kWarning, "rights",
             fmt::format("you may not {}, so a job that a quota holds up cannot say so", name),
             remedy});
      }
    }
    if (lacking.empty()) return "you may run jobs in the namespace " + space_;
    return bad_input("in the namespace {} you may not {}", space_, join(lacking, ", "))
        .with_remedy("{}", remedy);
  }

  Result<std::string> check_jobs() {
    const Demand sample{.image = "image", .share = {.cpus = 1}};
    const auto warning = cluster_.rehearse(sample, patience_);
    const char* remedy = "Give pods what the cluster asks for, in the file of --pod-template.";
    if (warning) {
      if (!warning->empty())
        checkup_.findings.push_back({Level::kWarning, "jobs", *warning, remedy});
      return "a Job is accepted";
    }
    const Error& refusal = warning.error();
    if (refusal.kind == ErrorKind::kNotFound && refusal.message.starts_with("namespaces")) {
      return bad_input("there is no namespace {}", space_)
          .with_remedy("Name another with --namespace, or make it.");
    }
    // A policy may object only to the sample's image.
    if (!mentions(refusal.message, {"is forbidden", "denied"})) {
      return refusal.with_remedy("Check the file of --pod-template.");
    }
    checkup_.findings.push_back({Level::kWarning, "jobs", refusal.message, remedy});
    return "a Job is well formed";
  }

  Result<std::string> check_nodes() {
    checkup_.capacity = TRY(cluster_.survey(patience_));
    const auto& hosts = checkup_.capacity.hosts;
    for (const Host& host : hosts) {
      if (host.trouble.empty()) continue;
      checkup_.findings.push_back({Level::kWarning, host.name, host.trouble,
                                   fmt::format("See `kubectl describe node {}`.", host.name)});
    }
    if (hosts.empty()) return "none can be seen, so the scheduler alone will say what fits";
    return count_of(hosts.size(), "node") +
           (checkup_.capacity.is_open_ended ? ", and more on demand" : "");
  }

  const Fleet& fleet_;
  std::string space_;
  KubernetesCluster cluster_;
  Patience patience_{kLongestWait};
  Checkup checkup_;
};

}  // namespace

Checkup examine(const Fleet& fleet, const Patron& patron) { return Examiner(fleet, patron).run(); }

}  // namespace tuppence::kubernetes
