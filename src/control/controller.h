// Carries jobs from submission to their end.
//
// Intent comes first: a request only changes the database, and `reconcile` then makes the provider
// match it. So the server can be killed at any point, and the next one picks up where it was.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "control/home.h"
#include "control/intake.h"
#include "control/job_table.h"
#include "control/submission.h"
#include "planner/measurement.h"
#include "provider/provider.h"
#include "tracking/log_store.h"

namespace tuppence {

/// For one thread.
class Controller {
 public:
  /// Both references must outlive it. Call `recover` next.
  Controller(Home home, Database& database, Provider& provider);

  /// Loads the jobs that are not over, and frees what a dying server left behind.
  Result<> recover();

  /// Refuses a job that could never start.
  Result<JobId> submit(Submission submission, Time now);
  Result<> cancel(JobId id, Time now);
  Result<> preempt(JobId id, Duration grace);

  /// Reads journals and starts what fits. Gives the time until it should be called again, or
  /// nothing if no job is active. Trouble with one job is logged, and holds up no other.
  std::optional<Duration> reconcile(Time now);

  /// What a queued job waited for at the last `reconcile`. Empty for any other.
  [[nodiscard]] std::string waiting_reason(JobId id) const;

  /// From the newest job of this workload that shows its speed.
  Result<std::optional<Measurement>> measurement_of(const Digest& workload);

 private:
  Result<> save(const Job& job, Durability durability, const std::function<Result<>()>& also = {});
  Result<bool> follow(const Job& job, Time now);
  Result<> store(const Intake& intake);
  Result<> launch(const Job& job, Time now);
  void start_waiting_jobs(Time now);
  void report(JobId id, const Error& error);

  Home home_;
  Database& database_;
  Provider& provider_;
  JobTable jobs_{database_};
  LogStore logs_{database_};
  MetricStore metrics_{database_};

  std::map<JobId, Job> active_;  ///< As in the database: changed only by `save`.
  std::map<JobId, std::string> waiting_;
  bool queue_has_changed_ = true;
  bool has_trouble_ = false;
};

}  // namespace tuppence
