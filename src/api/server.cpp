#include "api/server.h"

#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>

#include "api/application.h"
#include "api/server_files.h"
#include "base/diagnostics.h"
#include "base/process.h"
#include "control/schema.h"
#include "provider/local/local_provider.h"
#include "node/this_machine.h"
#include "store/folder_store.h"

namespace tuppence {

Result<> run_server(const Home& home) {
  ::prctl(PR_SET_NAME, "tuppence-server");
  std::signal(SIGPIPE, SIG_IGN);
  TRY(home.prepare());
  const ServerFiles files(home);
  const File lock = TRY(File::open(files.lock(), O_WRONLY | O_CREAT));
  if (!TRY(lock.try_lock())) {
    return conflict("a server is already running for {}", home.path.native())
        .with_remedy("Stop it with: tuppence server stop");
  }

  Database database = TRY(open_state(home.database()));
  LocalProvider provider(home.attempts(), this_machine(), kThisExecutable);
  Controller controller(home, database, provider);
  TRY(controller.recover());

  FolderStore code(home.code());
  Gate gate(TRY(files.token()));
  const auto server = TRY(HttpServer::listen(files.last_port()));
  Application application({home, database, provider, controller, code, gate, *server});
  const File announcement = TRY(files.announce(server->port()));
  log_event(fmt::format("listening on {}, with {}", loopback_url(server->port()),
                        to_string(provider.machine())));
  server->run(application);
  log_event("stopped");
  return {};
}

}  // namespace tuppence
