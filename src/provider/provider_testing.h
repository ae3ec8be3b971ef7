// A provider whose agents are played by the test.
#pragma once

#include <map>
#include <optional>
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

class FakeProvider final : public Provider {
 public:
  [[nodiscard]] std::string fleet() const override { return "fake"; }
  [[nodiscard]] Machine machine() const override { return {.cpus = 2}; }
  Result<> launch(const Assignment& assignment) override;
  Result<Observation> observe(AttemptId attempt, std::uint64_t journal_offset) override;
  Result<> order(AttemptId attempt, const StopOrder& order) override;
  Result<> terminate(AttemptId attempt) override;
  Result<std::vector<AttemptId>> attempts() override;

  std::map<AttemptId, FakeAgent> agents;
  std::map<AttemptId, int> launches;
};

}  // namespace tuppence
