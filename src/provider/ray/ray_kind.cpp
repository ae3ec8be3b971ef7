#include "provider/ray/ray_kind.h"

#include "base/text.h"
#include "provider/ray/dashboard.h"
#include "provider/ray/ray_cluster.h"
#include "provider/ray/ray_nodes.h"

namespace tuppence {
namespace {

constexpr std::pair kTestedVersion{2, 54};

Result<> settle(Fleet& fleet) {
  TRY(parse_ray_address(fleet.option(kRayOption)));
  TRY(ray_headers(fleet.environment));
  return {};
}

Error unless_remedied(Error error, std::string_view remedy) {
  if (error.remedy.empty()) error.remedy = remedy;
  return error;
}

Result<> try_uploads(RayDashboard& dashboard, const Patron& patron, const Patience& patience) {
  // As large as a message to a node may be, since proxies often allow less.
  const std::string content((2 << 20) + 20, '\0');
  const std::string name = fmt::format("tuppence-{}.trial", patron.owner);
  TRY(dashboard.put_package(name, content, patience));
  TRY(dashboard.put_package(name, "-", patience));
  TRY(dashboard.lease_package(name, patience));
  return {};
}

Result<> try_logs(RayDashboard& dashboard, const RayNode& node, const Patience& patience) {
  const auto route = "/api/v0/logs/file?lines=1&filename=dashboard_agent.log&node_id=" + node.id;
  const auto answer = dashboard.call("GET", route, {}, patience);
  // That the file is missing is the node's own word, unlike a proxy's status 404.
  if (answer || answer.error().message.find("A file is not") != std::string::npos) return {};
  return answer.error();
}

Result<> examine_nodes(RayDashboard& dashboard, Checkup& checkup, const Patience& patience) {
  constexpr std::size_t kMostTried = 8;
  const auto nodes = parse_ray_nodes(TRY(dashboard.get(kRayNodesRoute, patience)));
  checkup.capacity = ray_capacity(nodes, TRY(dashboard.get(kRayAutoscalerRoute, patience)));
  for (const RayNode& node : std::span(nodes).first(std::min(nodes.size(), kMostTried))) {
    const auto tried = try_logs(dashboard, node, patience);
    if (tried) continue;
    checkup.add(node.host.name,
                unless_remedied(tried.error().at("cannot read its logs"),
                                "A job's output comes that way. Install ray[default] on the node, "
                                "let the head reach its dashboard agent's gRPC port, and let any "
                                "proxy pass /api/v0/logs/."));
    break;
  }
  return {};
}

Checkup examine(const Fleet& fleet, const Patron& patron) {
  const Patience patience{std::chrono::seconds(10)};
  RayDashboard dashboard(fleet);
  Checkup checkup;
  const auto check = [&](const char* subject, const auto& result, std::string_view remedy) {
    if (!result) checkup.add(subject, unless_remedied(result.error(), remedy));
    return result.has_value();
  };

  const auto version = dashboard.get("/api/version", patience);
  if (!check("dashboard", version,
             "Give the address of Ray's dashboard, whose port is usually 8265. It listens on the "
             "head's loopback alone, unless you forward the port or set --dashboard-host.")) {
    return checkup;
  }
  checkup.findings.push_back(judge_ray_version(ray_field<std::string>(*version, "/ray_version")));
  check("jobs", dashboard.get("/api/jobs/", patience), "Let any proxy pass /api/jobs/.");
  check("uploads", try_uploads(dashboard, patron, patience),
        "Code reaches the nodes that way. Let any proxy pass PUT /api/packages/, with up to 3 MB.");
  check("nodes", examine_nodes(dashboard, checkup, patience),
        "Let any proxy pass /nodes and /api/cluster_status.");
  if (fleet.store.empty()) {
    checkup.findings.push_back(
        {Finding::Level::kGood, "store",
         "there is none, so a checkpoint is safe only once this server has fetched it through "
         "Ray's dashboard; --store lets it leave the node while the server is away"});
  }
  return checkup;
}

std::unique_ptr<Provider> open(const Fleet& fleet, const Patron& patron, Capacity last_seen) {
  return provider_for(ray_cluster(fleet, patron.owner), fleet, patron, std::move(last_seen));
}

}  // namespace

Finding judge_ray_version(std::string_view version) {
  const auto parts = split(version, '.');
  const auto part = [&](std::size_t index) {
    return index < parts.size() ? parse_number<int>(parts[index]).value_or(0) : 0;
  };
  const std::pair release{part(0), part(1)};
  const auto tested = fmt::format("{}.{}", kTestedVersion.first, kTestedVersion.second);
  if (release.first == 0) {
    return {Finding::Level::kBroken, "dashboard", "what answers there is not Ray",
            "Give the address of Ray's dashboard, whose port is usually 8265."};
  }
  if (release == kTestedVersion) {
    return {Finding::Level::kGood, "dashboard", fmt::format("Ray {} answers", version)};
  }
  return {Finding::Level::kWarning, "dashboard",
          fmt::format("Ray {} answers, and Tuppence is tested with {}", version, tested),
          fmt::format("If jobs do not start, use Ray {}.", tested)};
}

FleetKind ray_kind() {
  return {"ray",
          {{FleetOption::Takes::kValue, kRayOption, "A Ray cluster, by its dashboard's address",
            "URL"}},
          {"RAY_AUTH_*", "RAY_JOB_HEADERS", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "*_proxy",
           "*_PROXY"},
          settle,
          examine,
          open};
}

}  // namespace tuppence
