// The server's line to one other machine. A shell there is all that it takes: the first call copies
// this executable over, unless it is there, and starts it as the porter (node/porter.h).
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "node/far_disk.h"
#include "node/node_facts.h"

namespace tuppence {

/// Runs `sh -c SCRIPT` on the machine, and gives its standard input and output. The two ends take
/// turns, so nothing is written while a read waits. Bytes must pass unchanged and in order.
/// ErrorKind::kConflict says that the machine answered and has nobody to run a shell, which is what
/// a dead one looks like; any other error leaves it open whether it lives.
using OpenShell = std::function<Result<std::unique_ptr<Stream>>(const std::string& script,
                                                                const Patience& patience)>;

/// Absolute paths on the machine.
struct SitePaths {
  fs::path root;
  fs::path executable;
};

/// Is safe from any thread. Calls block, and take turns. A broken line is opened again by the next.
class Site {
 public:
  /// `folder` becomes the root. If it is relative, it is in the user's home there.
  Site(OpenShell open_shell, std::string folder, std::stop_token stop);

  /// Connects, if need be.
  Result<SitePaths> paths();

  Result<NodeFacts> survey();

  /// A request of node/porter.h.
  Result<Telegram> ask(const Json& head, std::string_view body = {});

  /// Its root.
  Disk& disk() { return disk_; }

  /// What broke the line, until it works again.
  [[nodiscard]] std::optional<Error> outage() const;

 private:
  std::unique_lock<std::mutex> await_turn();
  Result<> connect();
  Error note_outage(Error error);

  OpenShell open_shell_;
  std::string folder_;
  std::stop_token stop_;
  FarDisk disk_;

  std::mutex queue_;  ///< Held while waiting for `turn_`, so that a long copy lets others in.
  std::mutex turn_;
  std::optional<Line> line_;
  SitePaths paths_;
  Instant failed_at_;

  mutable std::mutex outage_mutex_;
  std::optional<Error> outage_;
};

}  // namespace tuppence
