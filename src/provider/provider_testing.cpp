#include "provider/provider_testing.h"

#include "job/journal.h"

namespace tuppence {

void FakeAgent::write(const Event& event) {
  journal += encode_record({Time{}, event});
  alive = !std::holds_alternative<Ended>(event);
}

Capacity FakeProvider::capacity() const {
  return {{{.name = "host", .machine = {.cpus = 2}, .trouble = is_cut_off ? "cut off" : ""}}};
}

Result<> FakeProvider::launch(const Assignment& assignment, const std::vector<Seat>& seats) {
  if (agents.try_emplace(assignment.attempt).second) ++launches[assignment.attempt];
  follow(assignment.attempt, seats);
  return {};
}

void FakeProvider::follow(AttemptId attempt, const std::vector<Seat>& /*seats*/) {
  followed.insert(attempt);
}

Result<Observation> FakeProvider::observe(AttemptId attempt, std::uint64_t journal_offset) {
  if (!followed.contains(attempt)) return Observation{};
  if (is_cut_off) return Observation{.presence = Presence::kUnreachable, .is_overdue = true};
  const FakeAgent& agent = agents.at(attempt);
  return Observation{agent.alive ? Presence::kAlive : Presence::kGone,
                     agent.journal.substr(journal_offset)};
}

Result<> FakeProvider::order(AttemptId attempt, const StopOrder& order) {
  if (!is_cut_off) agents.at(attempt).order = order;
  return {};
}

Result<> FakeProvider::terminate(AttemptId attempt) {
  agents.erase(attempt);
  followed.erase(attempt);
  return {};
}

Result<std::vector<AttemptId>> FakeProvider::attempts() {
  std::vector<AttemptId> ids;
  ids.reserve(agents.size());
  for (const auto& [id, agent] : agents) ids.push_back(id);
  return ids;
}

}  // namespace tuppence
