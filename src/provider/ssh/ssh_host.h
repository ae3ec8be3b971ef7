// One host of an SSH fleet: what it has, and what is still to be cleared off it. It does not wait
// for the others, so one that hangs holds up nothing.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "provider/fleet.h"
#include "provider/remote/chores.h"
#include "provider/remote/site.h"
#include "provider/remote/survey_clock.h"

namespace tuppence {

std::shared_ptr<Site> ssh_site(const Fleet& fleet, const std::string& host, std::stop_token stop);

Host host_with(std::string name, const NodeFacts& facts);

/// No call blocks. `chores` must be finished before it is destroyed.
class SshHost {
 public:
  SshHost(Chores& chores, const Fleet& fleet, Host last_seen);

  [[nodiscard]] const std::shared_ptr<Site>& site() const { return site_; }
  [[nodiscard]] Host state() const;

  void refresh();
  [[nodiscard]] bool is_refreshing() const;

  /// The attempts' folders that the last survey found, and that are not to be cleared.
  [[nodiscard]] std::set<std::string> folders() const;

  /// Ends that attempt's agent and removes its folder, as soon as the host answers. This is done
  /// again for as long as `writer` lives, since that may put the folder back.
  void clear(const std::string& folder, const std::weak_ptr<void>& writer);
  [[nodiscard]] bool is_clearing() const;

 private:
  std::optional<Duration> tend();

  Chores& chores_;
  std::shared_ptr<Site> site_;
  std::shared_ptr<Chores::Chore> chore_ = chores_.add([this] { return tend(); });

  mutable std::mutex mutex_;
  Host host_;
  SurveyClock survey_;
  bool has_answered_ = false;
  std::set<std::string> folders_;
  std::map<std::string, std::weak_ptr<void>> doomed_;
};

}  // namespace tuppence
