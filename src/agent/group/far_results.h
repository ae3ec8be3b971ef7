// A follower's results folder, as its leader reaches it over the connection for files. The leader
// does all the copying, with one follower at a time. So it needs as little memory for a hundred as
// for one, and when two nodes have a file of the same name, the lower one's is kept.
#pragma once

#include <deque>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "node/disk.h"

namespace tuppence {

class Line;

/// Paths are relative to both results folders. Calls block, and are for one thread at a time.
class FarResults {
 public:
  FarResults(const File& socket, fs::path own_results);
  ~FarResults();

  /// From any thread. The call under way fails soon, and so do all later ones.
  void give_up() { stop_.request_stop(); }

  Result<> make_folder(const fs::path& folder);

  /// Sends a checkpoint, unless it is there. The last two that were sent are kept.
  Result<> send(const fs::path& checkpoint);

  /// Moves the files of the follower's `folder`, if it has one, into ours. Each appears whole.
  /// Gives the names of those that were dropped, because we had one.
  Result<std::vector<std::string>> fetch(const fs::path& folder);

 private:
  std::stop_source stop_;
  std::unique_ptr<Line> line_;
  std::unique_ptr<Disk> theirs_;
  std::unique_ptr<Disk> ours_;
  std::deque<fs::path> sent_;
};

/// The follower's end. Blocks until the leader hangs up, or there is a stop.
void offer_results(const File& socket, const fs::path& results, const std::stop_token& stop);

}  // namespace tuppence
