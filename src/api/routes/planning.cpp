// What the planner needs from the server: measured speeds.

#include "api/responses.h"
#include "api/route.h"
#include "base/json.h"

namespace tuppence {
namespace {

Result<HttpResponse> measure_job(const Call& call) {
  const Job job = TRY(call.job());
  return json_response(measure(job, call.services.fleets.machine_of(job)));
}

Result<HttpResponse> measure_workload(const Call& call) {
  const Digest workload = TRY(Digest::parse(call.wildcards.front()));
  return json_response(TRY(call.services.controller.measurement_of(workload)));
}

}  // namespace

std::vector<Route> planning_routes() {
  return {
      {"GET", "jobs/*/measurement", measure_job},
      {"GET", "workloads/*/measurement", measure_workload},
  };
}

}  // namespace tuppence
