// Answers the job's processes; python/tuppence/_agent.py is the other end. Each message is a JSON
// object whose "op" says what it is:
//
//   op        other keys                      reply
//   hello     protocol, rank, world_size      none; it comes first
//   log       step, values, continued         none
//   progress  step, total                     none
//   batch     global_batch_size               none
//   due                                       {due}
//   restore                                   {folder}
//   begin                                     {folder}
//   commit                                    {}, once all ranks have sent it
//
// Any reply may instead be {error}. Hanging up between begin and commit abandons the checkpoint.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "agent/checkpoint_desk.h"
#include "agent/checkpoint_timing.h"
#include "agent/script_reports.h"
#include "base/json_fwd.h"

namespace tuppence {

class ScriptLink {
 public:
  ScriptLink(PacketServer server, Shelf shelf, std::optional<Duration> checkpoint_cost,
             JournalWriter& journal);

  [[nodiscard]] std::vector<int> descriptors() const { return server_.descriptors(); }

  /// Handles the messages that have come, and says whether there were any.
  bool serve();

  /// From now on a checkpoint is due, and the ranks that commit one are not let go again.
  void give_notice();

  /// The files of `persist` have been saved.
  void persisted(Instant now);

  /// Whether a live process has called should_checkpoint().
  [[nodiscard]] bool script_asks() const;
  [[nodiscard]] bool has_published_since_notice() const { return has_published_since_notice_; }

  CheckpointTiming& timing() { return timing_; }
  CheckpointDesk& desk() { return desk_; }
  [[nodiscard]] const ScriptReports& reports() const { return reports_; }

 private:
  struct Client {
    RankPlace place;
    std::int64_t calls = 0;
  };

  Result<> handle(ClientId id, std::string_view bytes);
  void hang_up(ClientId id);
  void reply(ClientId id, const Result<Json>& answer);
  void deliver(const std::optional<Verdict>& verdict);

  PacketServer server_;
  JournalWriter& journal_;
  ScriptReports reports_;
  CheckpointTiming timing_;
  CheckpointDesk desk_;
  std::map<ClientId, Client> clients_;
  bool has_notice_ = false;
  bool has_published_since_notice_ = false;
};

}  // namespace tuppence
