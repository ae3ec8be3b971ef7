// The leader's followers: their connections, how far each has come, and the files that go between
// their results folders and the leader's. Nothing here blocks. With one node there is nobody in it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "agent/group/door.h"
#include "agent/group/errands.h"
#include "agent/group/far_results.h"
#include "agent/group/wire.h"
#include "net/resolver.h"

namespace tuppence {

enum class CrewStage : std::uint8_t { kConnected, kJoined, kReady, kEnded, kKept, kHandedOver };

struct CrewMember {
  CrewMember(Arrival arrival, const RoleParts& leader);

  int rank;
  std::string name;
  fs::path results;          ///< As it sees the folder.
  std::optional<Wire> wire;  ///< Absent once it is lost.
  FarResults files;
  CrewStage stage = CrewStage::kConnected;
  bool has_succeeded = false;
};

class Crew {
 public:
  using Then = Errands::Then;

  explicit Crew(const RoleParts& leader) : leader_(leader) {}
  ~Crew() { drop_transfers(); }

  /// Followers are let in by `serve` while the door is open.
  Result<> open_door();
  void close_door() { door_.reset(); }

  /// The ranks of those that have not joined.
  [[nodiscard]] std::vector<int> absent() const;
  [[nodiscard]] Port port() const { return door_->port(); }

  /// Ours, as node 1 reached it.
  [[nodiscard]] const IpAddress& address() const { return address_; }

  [[nodiscard]] std::vector<int> descriptors() const;

  /// What has come, by rank. The loss of a follower comes as a stop.
  std::vector<std::pair<int, Dispatch>> serve(Instant now);

  void tell(int rank, const Dispatch& dispatch);
  void tell_all(const Dispatch& dispatch);

  [[nodiscard]] std::vector<int> ranks() const;
  [[nodiscard]] const CrewMember& member(int rank) const { return members_.at(rank); }

  /// Leaves out those that are lost.
  [[nodiscard]] bool all_have_reached(CrewStage stage) const;
  [[nodiscard]] bool all_have_succeeded() const;

  // These take paths in the leader's results folder. `serve` calls `then`, with an error that names
  // the node.

  /// Gives a follower a copy of each published checkpoint, and an empty folder for each draft.
  void share(int rank, const std::vector<fs::path>& folders, Then then);
  [[nodiscard]] fs::path path_on(int rank, const fs::path& folder) const;

  /// Brings in what all followers have written in their counterparts of `folder`.
  void gather(const fs::path& folder, Then then);

  /// The same for the outputs, which are the last that is wanted of a follower.
  void gather_outputs(const fs::path& folder, Then then);

  /// Ends the transfer that is under way, and drops the rest. There can be no more.
  void drop_transfers();

 private:
  [[nodiscard]] fs::path relative(const fs::path& folder) const;

  const RoleParts& leader_;
  std::optional<Door> door_;
  IpAddress address_;
  std::map<int, CrewMember> members_;
  std::string last_clash_;
  Errands errands_;
};

}  // namespace tuppence
