#include "provider/ray/ray_jobs.h"

#include <cmath>

#include "base/text.h"
#include "catalog/gpu_names.h"
#include "provider/ray/dashboard.h"

namespace tuppence {
namespace {

constexpr std::string_view kNamePrefix = "tuppence-";
constexpr int kStatusFormat = 1;

// After `ray job stop`, this long is left for a checkpoint and its way to the server, not Ray's 3.
constexpr const char* kSecondsToStop = "60";

std::string accelerator_for(const Demand& demand, const std::vector<RayNode>& nodes) {
  if (demand.needs.gpu_model.empty() && !demand.needs.gpu_memory) return "";
  const std::string& model = demand.share.gpus.front().model;
  for (const RayNode& node : nodes) {
    const std::vector<Gpu>& gpus = node.host.machine.gpus;
    if (!gpus.empty() && gpu_name_matches(model, gpus.front().model)) return node.accelerator;
  }
  // An autoscaler has to find one. Ray calls an "A100-80GB" an "A100".
  return to_upper(split(demand.needs.gpu_model, '-').front());
}

/// For a job that has ended without a word from its driver.
Ended ending_of(const Json& job) {
  if (ray_field<std::string>(job, "/status") == "STOPPED") {
    return {Outcome::kPreempted, {}, "the Ray job was stopped"};
  }
  const auto message = ray_field<std::string>(job, "/message");
  const auto lines = split(trim(message), '\n');
  const auto type = ray_field<std::string>(job, "/error_type");
  const auto exit_code = ray_field<int>(job, "/driver_exit_code");
  if (exit_code > 0 || type == "RUNTIME_ENV_SETUP_FAILURE") {
    return {Outcome::kFailed, {}, fmt::format("the driver failed on Ray: {}", lines.back())};
  }
  if (exit_code < 0) {
    return {Outcome::kLost, {}, fmt::format("signal {} killed the Ray job's driver", -exit_code)};
  }
  return {Outcome::kLost, {}, fmt::format("the Ray job ended: {}", lines.front())};
}

}  // namespace

std::string ray_job_name(const std::string& owner, AttemptId attempt) {
  return fmt::format("{}{}", kNamePrefix, attempt_name(owner, attempt));
}

Json ray_bundle(const Demand& demand, const std::vector<RayNode>& nodes) {
  const Machine& share = demand.share;
  // Ray takes fractions only below one.
  Json bundle{{"CPU", share.cpus > 1 ? std::ceil(share.cpus) : share.cpus}};
  if (share.memory.count > 0) bundle["memory"] = share.memory.count;
  if (share.gpus.empty()) return bundle;
  bundle["GPU"] = share.gpus.size();
  if (const auto accelerator = accelerator_for(demand, nodes); !accelerator.empty()) {
    bundle["accelerator_type:" + accelerator] = 0.001;  // A node has 1, for all its jobs to share.
  }
  return bundle;
}

Json ray_submission(const std::string& owner, const Demand& demand, const Json& bundle,
                    const std::string& root, const std::string& driver) {
  const std::string name = ray_job_name(owner, demand.attempt);
  Json folders = Json::array();
  for (int rank = 0; rank < demand.nodes; ++rank) {
    folders.push_back((fs::path(root) / attempt_folder(owner, demand.attempt, rank)).native());
  }
  return {
      {"submission_id", name},
      {"entrypoint", "exec python -m tuppence_ray " + name},
      {"runtime_env",
       {{"working_dir", "gcs://" + driver},
        {"env_vars",
         {{"RAY_JOB_STOP_SIGNAL", "SIGTERM"}, {"RAY_JOB_STOP_WAIT_TIME_S", kSecondsToStop}}}}},
      {"metadata",
       {{"tuppence.name", demand.title},
        {"tuppence.demand", dump_json({{"bundle", bundle}, {"folders", folders}})}}},
  };
}

Grant parse_ray_job(const Json& job) {
  const auto name = ray_field<std::string>(job, "/submission_id");
  const auto state = ray_field<std::string>(job, "/status");
  const Json status =
      parse_stored(ray_field<std::string>(job, "/metadata/tuppence.status"), kStatusFormat)
          .value_or(Json::object());

  Grant grant;
  for (const Json& node : ray_field<std::vector<Json>>(status, "/nodes")) {
    grant.nodes.push_back(
        {fmt::format("{}/{}.{}", ray_field<std::string>(node, "/id"), name, grant.nodes.size()),
         ray_field<std::string>(node, "/name"),
         {ray_field<std::string>(node, "/address")}});
  }
  if (const auto outcome = kOutcomeNames.find(ray_field<std::string>(status, "/ending/outcome"))) {
    grant.ending = {*outcome, {}, ray_field<std::string>(status, "/ending/reason")};
    grant.has_notice = *outcome == Outcome::kPreempted;
  }

  if (state != "PENDING" && state != "RUNNING") {
    grant.state = Grant::State::kOver;
    if (!grant.ending) grant.ending = ending_of(job);
  } else if (!grant.nodes.empty()) {
    grant.state = Grant::State::kRunning;
  } else if (const auto pending = ray_field<std::string>(status, "/pending"); !pending.empty()) {
    grant.remark = fmt::format("Ray: the placement group is pending ({})", pending);
  } else {
    grant.remark = "Ray: the job is starting";
  }
  return grant;
}

Result<std::map<AttemptId, Grant>> parse_ray_jobs(const std::string& owner, const Json& jobs) {
  if (!jobs.is_array()) return failure("Ray's list of jobs is no list");
  std::map<AttemptId, Grant> grants;
  for (const Json& job : jobs) {
    const auto name = ray_field<std::string>(job, "/submission_id");
    if (!name.starts_with(kNamePrefix)) continue;
    if (const auto attempt = attempt_named(owner, name.substr(kNamePrefix.size()))) {
      grants[*attempt] = parse_ray_job(job);
    }
  }
  return grants;
}

}  // namespace tuppence
