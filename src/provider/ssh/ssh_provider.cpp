#include "provider/ssh/ssh_provider.h"

#include <algorithm>
#include <utility>

#include "provider/remote/attempt_names.h"

namespace tuppence {

SshProvider::SshProvider(const Fleet& fleet, const Patron& patron, Capacity last_seen)
    : terms_{.patron = patron, .lost_after = fleet.lost_after} {
  for (const std::string& name : fleet.all("--ssh")) {
    const auto known = std::ranges::find(last_seen.hosts, name, &Host::name);
    hosts_.emplace_back(chores_, fleet,
                        known == last_seen.hosts.end() ? Host{name} : std::move(*known));
  }
}

Capacity SshProvider::capacity() const {
  Capacity capacity;
  for (const SshHost& host : hosts_) capacity.hosts.push_back(host.state());
  return capacity;
}

void SshProvider::refresh() {
  for (SshHost& host : hosts_) host.refresh();
}

bool SshProvider::is_refreshing() const {
  return std::ranges::any_of(hosts_, &SshHost::is_refreshing);
}

Result<> SshProvider::launch(const Assignment& assignment, const std::vector<Seat>& seats) {
  admit(assignment.attempt, seats, assignment);
  return {};
}

void SshProvider::follow(AttemptId attempt, const std::vector<Seat>& seats) {
  admit(attempt, seats, std::nullopt);
}

Result<Observation> SshProvider::observe(AttemptId attempt, std::uint64_t journal_offset) {
  const auto found = followed_.find(attempt);
  return found == followed_.end() ? Observation{} : found->second.escort->observe(journal_offset);
}

Result<> SshProvider::order(AttemptId attempt, const StopOrder& order) {
  const auto found = followed_.find(attempt);
  if (found == followed_.end()) return {};
  Followed& followed = found->second;
  followed.escort->order(order);
  if (order.outcome == Outcome::kLost) {
    // The other nodes are wanted for the next attempt, and the leader will end when it misses them.
    clear(attempt, {nullptr, followed.hosts}, 1);
    followed.hosts.resize(std::min<std::size_t>(1, followed.hosts.size()));
  }
  return {};
}

Result<> SshProvider::terminate(AttemptId attempt) {
  if (const auto followed = followed_.extract(attempt)) {
    followed.mapped().escort->dismiss();
    clear(attempt, followed.mapped(), 0);
  }
  for (SshHost& host : hosts_) {
    for (const std::string& folder : host.folders()) {
      if (attempt_in(folder) == attempt) host.clear(folder, {});
    }
  }
  return {};
}

bool SshProvider::is_clearing() const { return std::ranges::any_of(hosts_, &SshHost::is_clearing); }

Result<std::vector<AttemptId>> SshProvider::attempts() {
  std::set<AttemptId> all;
  for (const auto& [attempt, followed] : followed_) all.insert(attempt);
  for (const SshHost& host : hosts_) {
    for (const std::string& folder : host.folders()) {
      if (const auto attempt = attempt_in(folder)) all.insert(*attempt);
    }
  }
  return std::vector(all.begin(), all.end());
}

void SshProvider::admit(AttemptId attempt, const std::vector<Seat>& seats,
                        std::optional<Assignment> assignment) {
  if (followed_.contains(attempt)) return;
  Followed& followed = followed_[attempt] = {
      std::make_shared<Escort>(chores_, terms_, attempt, std::move(assignment))};
  std::vector<Berth> berths;
  for (const Seat& seat : seats) {
    const auto host =
        std::ranges::find(hosts_, seat.host, [](const SshHost& each) { return each.state().name; });
    if (host == hosts_.end()) {
      followed.escort->dismiss(Ended{.reason = seat.host + " is no longer in the fleet"});
      return;
    }
    followed.hosts.push_back(&*host);
    berths.push_back({host->site(), seat});
  }
  followed.escort->board(std::move(berths));
}

void SshProvider::clear(AttemptId attempt, const Followed& followed, int first_rank) const {
  for (int rank = first_rank; rank < std::ssize(followed.hosts); ++rank) {
    followed.hosts[rank]->clear(attempt_folder(terms_.patron.owner, attempt, rank),
                                followed.escort);
  }
}

std::optional<AttemptId> SshProvider::attempt_in(const std::string& folder) const {
  return attempt_named(terms_.patron.owner, fs::path(folder).filename().native());
}

}  // namespace tuppence
