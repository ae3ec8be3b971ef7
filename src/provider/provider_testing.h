// A provider whose agents are played by the test.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "provider/provider.h"

namespace tuppence {

struct FakeAgent {
  std::string journal;
  bool alive = true;
  std::optional<StopOrder> order;

  /// An Ended event also ends the agent.
  void write(const Event& event);
};

/// One host with two CPUs.
class FakeProvider final : public Provider {
 public:
  [[nodiscard]] Capacity capacity() const override;
  void refresh() override {}
  [[nodiscard]] bool is_refreshing() const override { return false; }
  Result<> launch(const Assignment& assignment, const std::vector<Seat>& seats) override;
  void follow(AttemptId attempt, const std::vector<Seat>& seats) override;
  Result<Observation> observe(AttemptId attempt, std::uint64_t journal_offset) override;
  Result<> order(AttemptId attempt, const StopOrder& order) override;
  Result<> terminate(AttemptId attempt) override;
  Result<std::vector<AttemptId>> attempts() override;

  std::map<AttemptId, FakeAgent> agents;
  std::map<AttemptId, int> launches;
  std::set<AttemptId> followed;  ///< What a real provider forgets with its server.
  bool is_cut_off = false;       ///< For long enough that its attempts are overdue.
};

}  // namespace tuppence
