#include "provider/ray/ray_cluster.h"

#include "base/embedded.h"
#include "provider/ray/ray_jobs.h"
#include "provider/ray/ray_shell.h"

namespace tuppence {

std::span<const EmbeddedFile> ray_driver_files();

namespace {

using namespace std::chrono_literals;

constexpr const char* kJobsRoute = "/api/jobs/";
constexpr const char* kUsualRoot = ".tuppence";

// Ray's job manager takes a second or two to see that a job has ended. If the job has been deleted
// by then, it brings it back as one that failed.
constexpr Duration kKeptWhenOver = 4s;

class RayCluster final : public Cluster {
 public:
  RayCluster(const Fleet& fleet, std::string owner)
      : dashboard_(fleet),
        owner_(std::move(owner)),
        root_(fleet.folder.empty() ? kUsualRoot : fleet.folder) {}

  [[nodiscard]] ClusterTraits traits() const override {
    ClusterTraits traits;
    traits.folder = kUsualRoot;
    traits.look_interval = 500ms;
    traits.longest_look_interval = 5s;  // Ray logs each look, at some length.
    return traits;
  }

  Result<Capacity> survey(const Patience& patience) override {
    const auto nodes = parse_ray_nodes(TRY(dashboard_.get(kRayNodesRoute, patience)));
    return ray_capacity(nodes, TRY(dashboard_.get(kRayAutoscalerRoute, patience)));
  }

  Result<> request(const Demand& demand, const Patience& patience) override {
    std::vector<RayNode> nodes;
    if (!demand.share.gpus.empty()) {
      nodes = parse_ray_nodes(TRY(dashboard_.get(kRayNodesRoute, patience)));
    }
    const Json submission = ray_submission(owner_, demand, ray_bundle(demand, nodes), root_,
                                           TRY(upload_driver(patience)));
    const auto answer = dashboard_.call("POST", kJobsRoute, dump_json(submission), patience);
    // Ray refuses a name that it has already, with the status of any other trouble.
    if (answer || dashboard_.get(route_of(demand.attempt), patience)) return {};
    return answer.error();
  }

  Result<std::map<AttemptId, Grant>> poll(const Patience& patience) override {
    return parse_ray_jobs(owner_, TRY(dashboard_.get(kJobsRoute, patience)));
  }

  Result<> release(AttemptId attempt, const Patience& patience) override {
    const auto job = dashboard_.get(route_of(attempt), patience);
    if (!job) return job.error().kind == ErrorKind::kNotFound ? Result<>() : job.error();
    // Ray deletes only a job that has ended. Until then it is listed, and so released again.
    if (parse_ray_job(*job).state == Grant::State::kOver) return forget(attempt, patience);

    // Without this mark, the driver takes a stop for a notice, and waits for a checkpoint.
    const std::string mark = ray_job_name(owner_, attempt) + ".released";
    TRY(dashboard_.put_package(mark, "yes", patience));
    TRY(dashboard_.lease_package(mark, patience));
    TRY(dashboard_.call("POST", route_of(attempt) + "/stop", {}, patience));
    return {};
  }

  Result<std::unique_ptr<Stream>> open_shell(const std::string& site, const std::string& script,
                                             const Patience& patience) override {
    return open_ray_shell(dashboard_, site, script, patience);
  }

 private:
  [[nodiscard]] std::string route_of(AttemptId attempt) const {
    return kJobsRoute + ray_job_name(owner_, attempt);
  }

  /// Gives the name of its package.
  Result<std::string> upload_driver(const Patience& patience) {
    const std::string_view zip = ray_driver_files().front().content;
    std::string name = fmt::format("tuppence_ray_{}.zip", Digest::of(zip).short_hex());
    if (!TRY(dashboard_.lease_package(name, patience))) {
      TRY(dashboard_.put_package(name, zip, patience));
    }
    return name;
  }

  Result<> forget(AttemptId attempt, const Patience& patience) {
    const Instant now = steady_time();
    if (now - over_since_.try_emplace(attempt, now).first->second < kKeptWhenOver) return {};
    TRY(dashboard_.call("DELETE", route_of(attempt), {}, patience));
    over_since_.erase(attempt);
    return {};
  }

  RayDashboard dashboard_;
  std::string owner_;
  std::string root_;
  std::map<AttemptId, Instant> over_since_;
};

}  // namespace

std::unique_ptr<Cluster> ray_cluster(const Fleet& fleet, std::string owner) {
  return std::make_unique<RayCluster>(fleet, std::move(owner));
}

}  // namespace tuppence
