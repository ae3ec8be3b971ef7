// tuppence server status

#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"

namespace tuppence {
namespace {

Result<Reply> server_status(const Arguments& /*arguments*/) {
  auto client = TRY(connect_if_running());
  if (!client) {
    return Reply{dump_json({{"pid", nullptr}, {"url", nullptr}}),
                 "The server is not running. Any command that needs it starts it.\n", 1};
  }
  const ServerView server = TRY(client->server());
  return Reply{dump_json(server), fmt::format("The server is running at {}, as process {}.\n",
                                              server.url, server.pid)};
}

}  // namespace

Command server_status_command() {
  return {"server status", "Say whether the server is running, and where", {}, server_status};
}

}  // namespace tuppence
