// Gathers the ranks that write one checkpoint, and publishes it when all of them have finished.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "agent/packet_server.h"
#include "agent/shelf.h"
#include "base/clock.h"

namespace tuppence {

struct RankPlace {
  int rank = 0;
  int world_size = 1;
};

/// The end of a checkpoint, for the clients that were waiting on it.
struct Verdict {
  std::vector<ClientId> waiting;
  Result<Duration> cost;
};

class CheckpointDesk {
 public:
  explicit CheckpointDesk(Shelf shelf) : shelf_(std::move(shelf)) {}

  Shelf& shelf() { return shelf_; }

  /// Gives the folder that this rank shares with the others.
  Result<fs::path> begin(ClientId client, RankPlace place);

  /// Gives a verdict only if the checkpoint has failed.
  std::optional<Verdict> commit(ClientId client);

  /// The draft of the oldest checkpoint that every rank has committed.
  [[nodiscard]] std::optional<fs::path> finished_draft() const;

  /// Publishes that one, unless the files of other nodes could not be `gathered` into it.
  Verdict publish(const Result<>& gathered);

  /// Abandons the checkpoint that the client was in, if any.
  std::optional<Verdict> hang_up(ClientId client);

  [[nodiscard]] bool is_being_written() const;

 private:
  struct Group {
    fs::path draft;
    Instant began;
    int world_size = 1;
    std::set<int> ranks;
    std::set<ClientId> writing;
    std::vector<ClientId> waiting;
    bool abandoned = false;

    [[nodiscard]] bool all_have_left() const {
      return writing.empty() && std::ssize(ranks) >= world_size;
    }
  };

  using Groups = std::list<Group>;

  Groups::iterator group_of(ClientId client);
  std::optional<Verdict> settle(Groups::iterator group);

  Shelf shelf_;
  Groups groups_;  ///< That ranks have yet to enter or leave.
  Groups finished_;
};

}  // namespace tuppence
