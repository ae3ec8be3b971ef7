// tuppence plan

#include "planner/plan.h"

#include <set>

#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/job_request.h"
#include "cli/terminal.h"
#include "job/job_values.h"

namespace tuppence {
namespace {

constexpr std::size_t kRejectedShown = 4;
constexpr const char* kMethod = "rough estimate: a roofline from one measurement";

std::vector<std::string> row_of(const Plan& plan) {
  const Offer& offer = plan.offer;
  const bool is_own = offer.cloud.empty();
  const double seconds = to_seconds(plan.time);
  return {plan.objection.empty() ? "*" : "",
          offer.instance_type,
          is_own ? "yours" : offer.cloud + " " + offer.region,
          to_string(Machine{offer.machine.cpus, {}, offer.machine.gpus}),
          is_own ? "" : std::string(kMarketNames.of(offer.market)),
          to_string(plan.time),
          to_string(from_seconds(seconds / plan.uncertainty)) + " to " +
              to_string(from_seconds(seconds * plan.uncertainty)),
          to_string(plan.cost),
          plan.objection};
}

std::string plans_text(const Plans& plans, const Measurement& measured) {
  std::vector<std::vector<std::string>> rows{
      {"", "MACHINE", "WHERE", "HAS", "MARKET", "TIME", "COULD BE", "COST", "WHY NOT"}};
  std::string oldest_price;
  const auto add = [&](const Plan& plan) {
    rows.push_back(row_of(plan));
    const std::string& date = plan.offer.price_date;
    if (oldest_price.empty() || (!date.empty() && date < oldest_price)) oldest_price = date;
  };
  for (const Plan& plan : plans.frontier) add(plan);
  if (!plans.rejected.empty()) rows.push_back({"", "Next cheapest:"});
  for (std::size_t i = 0; i < std::min(kRejectedShown, plans.rejected.size()); ++i)
    add(plans.rejected[i]);

  return fmt::format(
      "A rough estimate: a roofline from job {}, which was timed on {}.\n"
      "If the script has changed since, profile it again.\n\n{}\n{}\n"
      "Rented machines are for comparison: no fleet can launch them. List prices of {} or later.\n",
      to_string(measured.id), to_string(measured.used), format_table(rows),
      plans.choice ? "* The cheapest that meets the job's deadline and budget."
                   : "Nothing meets the job's deadline and budget.",
      oldest_price);
}

Result<Catalog> catalog_with_own_machines(Client& client) {
  Catalog catalog = TRY(Catalog::built_in());
  for (const FleetView& fleet : TRY(client.fleets())) {
    std::set<std::string> kinds;
    for (const HostView& host : fleet.hosts) {
      if (!kinds.insert(to_string(host.machine)).second) continue;
      const std::string name = fleet.hosts.size() == 1 ? fleet.name : fleet.name + "/" + host.name;
      catalog.offers.push_back(
          {.instance_type = name, .machine = host.machine, .fleet = fleet.name});
    }
  }
  return catalog;
}

Result<Reply> plan(const Arguments& arguments) {
  JobRequest request = TRY(read_job_request(arguments));
  TRY(pin_datasets(request));
  JobSpec& spec = request.spec;
  if (const auto deadline = TRY(arguments.parsed("--deadline", parse_time_limit)))
    spec.deadline = deadline;
  if (const auto budget = TRY(arguments.parsed("--budget", parse_money))) spec.budget = budget;

  Client client = TRY(connect_to_server());
  const auto measured = TRY(client.measurement(workload_of(spec)));
  if (!measured) {
    return bad_input("this job has not been timed with these settings and this data")
        .with_remedy("Run 'tuppence profile' with the same arguments first.");
  }
  const Plans plans = TRY(make_plans(spec, *measured, TRY(catalog_with_own_machines(client))));
  return Reply{dump_json({{"choice", plans.choice},
                          {"frontier", plans.frontier},
                          {"rejected", plans.rejected},
                          {"method", kMethod},
                          {"measured", *measured}}),
               plans_text(plans, *measured)};
}

}  // namespace

Command plan_command() {
  using Kind = Parameter::Kind;
  return {"plan", "Estimate a job's time and cost on real machine types",
          job_parameters({
              {Kind::kOptional, "--deadline", "In place of the job file's, such as 12h", "TIME"},
              {Kind::kOptional, "--budget", "In place of the job file's, in US dollars", "USD"},
          }),
          plan, /*takes_a_command=*/true};
}

}  // namespace tuppence
