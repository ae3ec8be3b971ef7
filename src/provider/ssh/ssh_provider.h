// The provider of an SSH fleet. The server is the scheduler here, and says which hosts to use.
#pragma once

#include <list>
#include <map>
#include <memory>

#include "provider/remote/escort.h"
#include "provider/ssh/ssh_host.h"

namespace tuppence {

class SshProvider final : public Provider {
 public:
  SshProvider(const Fleet& fleet, const Patron& patron, Capacity last_seen);
  ~SshProvider() override { chores_.finish(); }

  [[nodiscard]] Capacity capacity() const override;
  void refresh() override;
  [[nodiscard]] bool is_refreshing() const override;
  Result<> launch(const Assignment& assignment, const std::vector<Seat>& seats) override;
  void follow(AttemptId attempt, const std::vector<Seat>& seats) override;
  Result<Observation> observe(AttemptId attempt, std::uint64_t journal_offset) override;
  Result<> order(AttemptId attempt, const StopOrder& order) override;
  Result<> terminate(AttemptId attempt) override;
  [[nodiscard]] bool is_clearing() const override;
  Result<std::vector<AttemptId>> attempts() override;

 private:
  struct Followed {
    std::shared_ptr<Escort> escort;
    std::vector<SshHost*> hosts;  ///< By rank.
  };

  void admit(AttemptId attempt, const std::vector<Seat>& seats,
             std::optional<Assignment> assignment);
  void clear(AttemptId attempt, const Followed& followed, int first_rank) const;
  [[nodiscard]] std::optional<AttemptId> attempt_in(const std::string& folder) const;

  EscortTerms terms_;
  Chores chores_;
  std::list<SshHost> hosts_;
  std::map<AttemptId, Followed> followed_;
};

}  // namespace tuppence
