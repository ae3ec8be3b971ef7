#include "control/queue.h"

namespace tuppence {

std::vector<Placement> place_jobs(const Machine& machine, const std::vector<const Job*>& jobs) {
  Machine free = machine;
  for (const Job* job : jobs) {
    if (job->is_live()) free = without(free, job->attempts.back().share);
  }

  std::vector<Placement> placements;
  for (const Job* job : jobs) {
    if (job->is_live()) continue;
    const Resources& needs = job->spec.resources;
    const auto& share = placements.emplace_back(Placement{job->id, share_of(free, needs)}).share;
    // A job that waits holds back what it would take of an empty machine.
    free = without(free, share ? *share : share_of(machine, needs).value_or(Machine{}));
  }
  return placements;
}

}  // namespace tuppence
