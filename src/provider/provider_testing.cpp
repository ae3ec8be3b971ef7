#include "provider/provider_testing.h"

#include "job/journal.h"

namespace tuppence {

void FakeAgent::write(const Event& event) {
  journal += encode_record({Time{}, event});
  alive = !std::holds_alternative<Ended>(event);
}

Result<> FakeProvider::launch(const Assignment& assignment) {
  if (agents.try_emplace(assignment.attempt).second) ++launches[assignment.attempt];
  return {};
}

Result<Observation> FakeProvider::observe(AttemptId attempt, std::uint64_t journal_offset) {
  if (!agents.contains(attempt)) return Observation{};
  const FakeAgent& agent = agents[attempt];
  return Observation{agent.alive ? Presence::kAlive : Presence::kGone,
                     agent.journal.substr(journal_offset)};
}

Result<> FakeProvider::order(AttemptId attempt, const StopOrder& order) {
  agents.at(attempt).order = order;
  return {};
}

Result<> FakeProvider::terminate(AttemptId attempt) {
  agents.erase(attempt);
  return {};
}

Result<std::vector<AttemptId>> FakeProvider::attempts() {
  std::vector<AttemptId> ids;
  ids.reserve(agents.size());
  for (const auto& [id, agent] : agents) ids.push_back(id);
  return ids;
}

}  // namespace tuppence
