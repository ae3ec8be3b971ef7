#include "agent/group/crew.h"

#include <algorithm>
#include <memory>
#include <ranges>

#include "agent/group/sockets.h"
#include "agent/shelf.h"
#include "base/text.h"

namespace tuppence {
namespace {

using Kind = Dispatch::Kind;

void note_progress(CrewMember& member, const Dispatch& dispatch) {
  if (dispatch.kind == Kind::kHello) {
    member.stage = CrewStage::kJoined;
    member.name = dispatch.name;
    member.results = dispatch.text;
  } else if (dispatch.kind == Kind::kReady) {
    member.stage = CrewStage::kReady;
  } else if (dispatch.kind == Kind::kEnded) {
    member.stage = CrewStage::kEnded;
    member.has_succeeded = dispatch.settlement->ended.outcome == Outcome::kSucceeded;
  } else if (dispatch.kind == Kind::kKept) {
    member.stage = CrewStage::kKept;
  }
}

void hear(CrewMember& member, Instant now, std::vector<std::pair<int, Dispatch>>& news) {
  auto dispatches = member.wire->receive(now);
  if (dispatches) {
    for (Dispatch& dispatch : *dispatches) {
      note_progress(member, dispatch);
      news.emplace_back(member.rank, std::move(dispatch));
    }
    return;
  }
  member.wire.reset();
  member.files.give_up();
  if (member.stage == CrewStage::kHandedOver) return;
  member.has_succeeded = false;
  const Stop loss{.order = {Outcome::kLost},
                  .reason = fmt::format("{} was lost: {}", member.name, dispatches.error().message),
                  .node = member.rank};
  news.emplace_back(member.rank, Dispatch{.kind = Kind::kStop, .stop = loss});
}

std::string clash_of(const std::string& node, const std::vector<std::string>& dropped) {
  const std::string more =
      dropped.size() == 1 ? "" : " and " + count_of(dropped.size() - 1, "more file");
  return fmt::format("{} also wrote {}{}; of files with one name, the first node's is kept", node,
                     dropped.front(), more);
}

}  // namespace

CrewMember::CrewMember(Arrival arrival, const RoleParts& leader)
    : rank(arrival.rank),
      name(node_name(leader.assignment.membership, rank)),
      wire(std::in_place, std::move(arrival.dispatches), leader.patience),
      files(arrival.files, leader.assignment.results_folder) {}

Result<> Crew::open_door() {
  door_ = TRY(Door::open(leader_.assignment.membership.key));
  return {};
}

std::vector<int> Crew::absent() const {
  std::vector<int> ranks;
  for (int rank = 1; rank < leader_.assignment.membership.nodes; ++rank) {
    if (!members_.contains(rank) || member(rank).stage < CrewStage::kJoined) ranks.push_back(rank);
  }
  return ranks;
}

std::vector<int> Crew::descriptors() const {
  std::vector<int> all = door_ ? door_->descriptors() : std::vector<int>{};
  all.push_back(errands_.descriptor());
  for (const auto& [rank, member] : members_) {
    if (member.wire) all.push_back(member.wire->socket().descriptor());
  }
  return all;
}

std::vector<std::pair<int, Dispatch>> Crew::serve(Instant now) {
  for (Arrival& arrival : door_ ? door_->admit() : std::vector<Arrival>{}) {
    const int rank = arrival.rank;
    if (rank < 1 || rank >= leader_.assignment.membership.nodes) continue;
    if (rank == 1) address_ = local_address(arrival.dispatches);
    members_.try_emplace(rank, std::move(arrival), leader_);
  }
  errands_.serve();
  std::vector<std::pair<int, Dispatch>> news;
  for (auto& [rank, member] : members_) {
    if (member.wire) hear(member, now, news);
  }
  return news;
}

void Crew::tell(int rank, const Dispatch& dispatch) {
  if (auto& wire = members_.at(rank).wire) wire->send(dispatch);
}

void Crew::tell_all(const Dispatch& dispatch) {
  for (const auto& [rank, member] : members_) tell(rank, dispatch);
}

std::vector<int> Crew::ranks() const {
  const auto keys = std::views::keys(members_);
  return {keys.begin(), keys.end()};
}

bool Crew::all_have_reached(CrewStage stage) const {
  return std::ranges::all_of(std::views::values(members_), [&](const CrewMember& member) {
    return member.stage >= stage || !member.wire;
  });
}

bool Crew::all_have_succeeded() const {
  return std::ranges::all_of(std::views::values(members_), &CrewMember::has_succeeded);
}

void Crew::share(int rank, const std::vector<fs::path>& folders, Then then) {
  CrewMember& member = members_.at(rank);
  const auto work = [this, &member, folders]() -> Result<> {
    for (const fs::path& folder : folders) {
      const bool is_draft = folder.parent_path().filename() == Shelf::kDrafts;
      TRY(at("cannot send the checkpoint to " + member.name,
             is_draft ? member.files.make_folder(relative(folder))
                      : member.files.send(relative(folder))));
    }
    return {};
  };
  errands_.add(work, std::move(then));
}

fs::path Crew::path_on(int rank, const fs::path& folder) const {
  return member(rank).results / relative(folder);
}

void Crew::gather(const fs::path& folder, Then then) {
  const auto clash = std::make_shared<std::string>();
  // One that fails does not keep the others' outputs from being saved.
  const auto work = [this, clash, folder = relative(folder)] {
    Result<> outcome;
    for (auto& [rank, member] : members_) {
      const auto dropped = member.files.fetch(folder);
      if (!dropped && outcome)
        outcome = dropped.error().at("cannot get the files of " + member.name);
      if (dropped && !dropped->empty() && clash->empty()) *clash = clash_of(member.name, *dropped);
    }
    return outcome;
  };
  errands_.add(work, [this, clash, then = std::move(then)](const Result<>& outcome) {
    if (!clash->empty() && std::exchange(last_clash_, *clash) != *clash)
      leader_.journal.note(*clash);
    then(outcome);
  });
}

void Crew::gather_outputs(const fs::path& folder, Then then) {
  gather(folder, [this, then = std::move(then)](const Result<>& outcome) {
    for (auto& [rank, member] : members_) {
      if (outcome) member.stage = CrewStage::kHandedOver;
    }
    then(outcome);
  });
}

void Crew::drop_transfers() {
  for (auto& [rank, member] : members_) member.files.give_up();
  errands_.abandon();
}

fs::path Crew::relative(const fs::path& folder) const {
  return folder.lexically_relative(leader_.assignment.results_folder);
}

}  // namespace tuppence
