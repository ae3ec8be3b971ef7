#include "agent/checkpoint_desk.h"

#include <algorithm>

#include "base/folder.h"
#include "base/text.h"

namespace tuppence {

Result<fs::path> CheckpointDesk::begin(ClientId client, RankPlace place) {
  auto group = std::ranges::find_if(groups_, [&](const Group& open) {
    return open.world_size == place.world_size && !open.ranks.contains(place.rank);
  });
  if (group == groups_.end()) {
    const fs::path draft = TRY(shelf_.new_draft());
    group = groups_.insert(group, {draft, steady_time(), place.world_size});
  }
  group->ranks.insert(place.rank);
  group->writing.insert(client);
  return group->draft;
}

std::optional<Verdict> CheckpointDesk::commit(ClientId client) {
  const auto group = group_of(client);
  if (group == groups_.end()) return Verdict{{client}, failure("no checkpoint has been begun")};
  group->writing.erase(client);
  group->waiting.push_back(client);
  return settle(group);
}

std::optional<Verdict> CheckpointDesk::hang_up(ClientId client) {
  const auto group = group_of(client);
  if (group == groups_.end()) return std::nullopt;
  group->writing.erase(client);
  group->abandoned = true;
  return settle(group);
}

std::optional<fs::path> CheckpointDesk::finished_draft() const {
  return finished_.empty() ? std::nullopt : std::optional(finished_.front().draft);
}

Verdict CheckpointDesk::publish(const Result<>& gathered) {
  const Group group = std::move(finished_.front());
  finished_.pop_front();
  const auto published = gathered.and_then([&] { return shelf_.publish(group.draft); });
  ignore(remove_tree(group.draft));
  return {group.waiting, published.map([&](auto&&) { return steady_time() - group.began; })};
}

bool CheckpointDesk::is_being_written() const {
  return !finished_.empty() ||
         std::ranges::any_of(groups_, [](const Group& group) { return !group.abandoned; });
}

CheckpointDesk::Groups::iterator CheckpointDesk::group_of(ClientId client) {
  return std::ranges::find_if(groups_,
                              [&](const Group& group) { return group.writing.contains(client); });
}

std::optional<Verdict> CheckpointDesk::settle(Groups::iterator group) {
  if (!group->abandoned) {
    if (group->all_have_left()) finished_.splice(finished_.end(), groups_, group);
    return std::nullopt;
  }
  Verdict verdict{std::exchange(group->waiting, {}),
                  failure("the checkpoint was not published, because another rank failed in it")};
  if (group->all_have_left()) {
    ignore(remove_tree(group->draft));
    groups_.erase(group);
  }
  return verdict;
}

}  // namespace tuppence
