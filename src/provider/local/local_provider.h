// The fleet that is this computer. Each attempt has a folder and a detached agent, which holds a
// lock on its journal for as long as it lives. So attempts outlive the server, and the next server
// finds them by looking, with no process ids to go stale.
#pragma once

#include <utility>

#include "provider/provider.h"

namespace tuppence {

inline constexpr const char* kLocalFleet = "local";

class LocalProvider final : public Provider {
 public:
  /// `executable` is run as `tuppence agent FOLDER`.
  LocalProvider(fs::path root, Machine machine, std::string executable)
      : root_(std::move(root)), machine_(std::move(machine)), executable_(std::move(executable)) {}

  [[nodiscard]] std::string fleet() const override { return kLocalFleet; }
  [[nodiscard]] Machine machine() const override { return machine_; }
  Result<> launch(const Assignment& assignment) override;
  Result<Observation> observe(AttemptId attempt, std::uint64_t journal_offset) override;
  Result<> order(AttemptId attempt, const StopOrder& order) override;
  Result<> terminate(AttemptId attempt) override;
  Result<std::vector<AttemptId>> attempts() override;

 private:
  [[nodiscard]] AttemptFolder folder_of(AttemptId attempt) const;

  fs::path root_;
  Machine machine_;
  std::string executable_;
};

}  // namespace tuppence
