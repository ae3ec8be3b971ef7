// tuppence server stop

#include <thread>

#include "api/server_files.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

Result<Reply> server_stop(const Arguments& /*arguments*/) {
  auto client = TRY(connect_if_running());
  if (!client) return Reply{dump_json({{"stopped", false}}), "The server was not running.\n"};
  await_clearing(*client);
  TRY(client->stop_server());

  // A command that is following a job starts the next server at once, so this wait is bounded.
  const fs::path lock = ServerFiles(TRY(Home::locate())).lock();
  for (const Instant began = steady_time(); TRY(is_locked(lock)) && steady_time() - began < 5s;) {
    std::this_thread::sleep_for(2ms);
  }
  return Reply{
      dump_json({{"stopped", true}}),
      "The server has stopped. Running attempts go on; queued jobs wait for its return.\n"};
}

}  // namespace

Command server_stop_command() {
  return {"server stop", "Stop the server, and leave running jobs alone", {}, server_stop};
}

}  // namespace tuppence
