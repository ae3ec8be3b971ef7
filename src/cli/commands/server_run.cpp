// tuppence server run

#include "api/server.h"
#include "cli/commands.h"

namespace tuppence {
namespace {

Result<Reply> server_run(const Arguments& /*arguments*/) {
  TRY(run_server(TRY(Home::locate())));
  return Reply{.json = "{}"};
}

}  // namespace

Command server_run_command() {
  return {"server run", "Run the server in the foreground", {}, server_run};
}

}  // namespace tuppence
