// What the planner needs from the server: the user's machines, and measured speeds.

#include "api/responses.h"
#include "api/route.h"
#include "api/views.h"
#include "base/json.h"

namespace tuppence {
namespace {

Result<HttpResponse> list_fleets(const Call& call) {
  const Provider& provider = call.services.provider;
  return json_response(std::vector{FleetView{provider.fleet(), provider.machine()}});
}

Result<HttpResponse> measure_job(const Call& call) {
  return json_response(measure(TRY(call.job()), call.services.provider.machine()));
}

Result<HttpResponse> measure_workload(const Call& call) {
  const Digest workload = TRY(Digest::parse(call.wildcards.front()));
  return json_response(TRY(call.services.controller.measurement_of(workload)));
}

}  // namespace

std::vector<Route> planning_routes() {
  return {
      {"GET", "fleets", list_fleets},
      {"GET", "jobs/*/measurement", measure_job},
      {"GET", "workloads/*/measurement", measure_workload},
  };
}

}  // namespace tuppence
