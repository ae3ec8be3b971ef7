// A shell on a Ray node, reached through two routes of the dashboard. tuppence_ray/relay.py is the
// other end.
//
// Up: message N of a shell is the package "MAILBOX.SHELL.N", which the node's actor takes out of
// the head's memory. It holds the count of bytes that have come down, in 20 digits, and then its
// data. The data of message 0 is the script.
//
// Down: the actor keeps the file "tuppence/MAILBOX/SHELL" in its node's log folder. It holds a line
// of JSON, and then all output that no message has counted yet. "shells" beside it lists the open
// ones. The file is fetched again and again, not followed: Ray would go on following it for ever
// for a client that has gone, and it serves only 100 such requests at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/stream.h"
#include "provider/ray/dashboard.h"

namespace tuppence {

struct RayShellFile {
  std::uint64_t taken = 0;   ///< How many messages the actor has taken.
  std::uint64_t offset = 0;  ///< Of `output`, within all that the shell has written.
  std::string_view output;
  std::optional<std::string> ending;  ///< Once no more can come, the last of its standard error.
};

/// The result points into `content`.
Result<RayShellFile> parse_ray_shell_file(std::string_view content);

/// `site` is "NODE/MAILBOX", with Ray's id of the node.
Result<std::unique_ptr<Stream>> open_ray_shell(RayDashboard& dashboard, const std::string& site,
                                               const std::string& script, const Patience& patience);

}  // namespace tuppence
