// Chooses the cheapest way to finish a job by its deadline. A function of its inputs alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "planner/measurement.h"

namespace tuppence {

struct Plan {
  Offer offer;
  Duration time{};
  Money cost;
  double uncertainty = 1;  ///< Time and cost may be this many times more, or less.
  std::string objection;   ///< Why it was not chosen. Empty for the choice.
};

struct Plans {
  /// Absent if nothing meets the deadline and the budget.
  std::optional<Plan> choice;

  /// From cheap to fast: the user's own machines, and each rented one that no other rented one
  /// beats on both cost and time. The rented ones show what money could buy even when it need not.
  std::vector<Plan> frontier;

  /// The rest that could run the job, cheapest first.
  std::vector<Plan> rejected;
};

/// An offer with no cloud is taken to be the machine that `measured` comes from.
Result<Plans> make_plans(const JobSpec& spec, const Measurement& measured, const Catalog& catalog);

void to_json(Json& json, const Plan& plan);

}  // namespace tuppence
