#include "planner/plan.h"

#include <algorithm>
#include <tuple>

#include "base/json.h"
#include "planner/roofline.h"

namespace tuppence {
namespace {

/// Booting a rented machine and installing the job's packages. It is billed.
constexpr Duration kLaunchTime = std::chrono::minutes(3);

/// Stands for the work and the launches that interruptions cost.
constexpr double kSpotOverhead = 1.05;

constexpr double kSameMachineUncertainty = 1.1;

/// The part of an offer that the job would use, if it fits.
std::optional<Machine> used_of(const Offer& offer, Resources needs, const Measurement& measured) {
  // A job that was measured on CPUs and names no GPU may well be able to use one.
  if (!offer.machine.gpus.empty() && !offer.cloud.empty()) needs.gpus = std::max(needs.gpus, 1);
  auto used = share_of(offer.machine, needs);
  if (!used || (needs.market && needs.market != offer.market && !offer.cloud.empty())) {
    return std::nullopt;
  }
  // Nothing shows that it would gain from more CPUs than it had.
  used->cpus = std::min(offer.machine.cpus, measured.used.cpus);
  return *used;
}

std::optional<Plan> estimate(const Offer& offer, const JobSpec& spec, const Measurement& measured,
                             Duration working, const Catalog& catalog) {
  const auto used = used_of(offer, spec.resources, measured);
  if (!used) return std::nullopt;

  const bool is_rented = !offer.cloud.empty();
  const bool is_as_measured = !is_rented && used->gpus.size() == measured.used.gpus.size();
  const auto slowdown =
      is_as_measured ? Slowdown{1, kSameMachineUncertainty} : roofline(measured, *used, catalog);
  if (!slowdown) return std::nullopt;

  const double overhead = offer.market == Market::kSpot ? kSpotOverhead : 1;
  const Duration time = (is_rented ? kLaunchTime : Duration{}) + measured.startup +
                        from_seconds(to_seconds(working) * slowdown->factor * overhead);
  return Plan{offer, time, offer.price.cost_of(time), slowdown->uncertainty};
}

std::string limit_missed(const Plan& plan, const JobSpec& spec) {
  if (spec.deadline && plan.time > *spec.deadline) {
    return "misses the deadline by " + to_string(plan.time - *spec.deadline);
  }
  if (spec.budget && plan.cost > *spec.budget) {
    return "over the budget by " + to_string(Money{plan.cost.dollars - spec.budget->dollars});
  }
  return {};
}

}  // namespace

Result<Plans> make_plans(const JobSpec& spec, const Measurement& measured, const Catalog& catalog) {
  const Duration working = TRY(working_time(measured, spec.work));
  std::vector<Plan> candidates;
  for (const Offer& offer : catalog.offers) {
    if (auto plan = estimate(offer, spec, measured, working, catalog)) {
      candidates.push_back(*std::move(plan));
    }
  }
  if (candidates.empty()) {
    return bad_input("no machine in the catalog has the resources that the job names")
        .with_remedy("Check 'resources' in the job file. Plans are for one node.");
  }
  std::ranges::sort(candidates, {},
                    [](const Plan& p) { return std::tie(p.cost, p.time, p.offer.instance_type); });

  Plans plans;
  Duration fastest_rented = Duration::max();
  for (Plan& plan : candidates) {
    plan.objection = limit_missed(plan, spec);
    if (plan.objection.empty() && plans.choice) {
      const Money extra{plan.cost.dollars - plans.choice->cost.dollars};
      plan.objection = "costs " + to_string(extra) + " more";
    }
    if (plan.objection.empty()) plans.choice = plan;

    const bool is_own = plan.offer.cloud.empty();
    (is_own || plan.time < fastest_rented ? plans.frontier : plans.rejected).push_back(plan);
    if (!is_own) fastest_rented = std::min(fastest_rented, plan.time);
  }
  return plans;
}

void to_json(Json& json, const Plan& plan) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const auto range = [&](double value) {
    return Json{{"low", value / plan.uncertainty}, {"high", value * plan.uncertainty}};
  };
  const Offer& offer = plan.offer;
  json = {
      {"instance_type", offer.instance_type},
      {"cloud", or_null(offer.cloud)},
      {"region", or_null(offer.region)},
      {"fleet", or_null(offer.fleet)},
      {"machine", to_string(offer.machine)},
      {"nodes", 1},
      {"market", offer.market},
      {"storage", "local"},
      {"data_workers", 0},
      {"usd_per_hour", offer.price.per_hour},
      {"price_date", or_null(offer.price_date)},
      {"seconds", plan.time},
      {"seconds_range", range(to_seconds(plan.time))},
      {"cost_usd", plan.cost},
      {"cost_usd_range", range(plan.cost.dollars)},
      {"reason", or_null(plan.objection)},
  };
}

}  // namespace tuppence
