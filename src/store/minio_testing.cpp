#include "store/minio_testing.h"

#include <csignal>
#include <thread>

#include <sys/wait.h>

#include "base/base_testing.h"
#include "base/folder.h"
#include "base/process.h"
#include "store/s3/client.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

/// Where scripts/setup installs it, or else on PATH.
std::string minio_program() {
  const fs::path caches = environment_variable("XDG_CACHE_HOME")
                              .value_or(environment_variable("HOME").value_or("") + "/.cache");
  const fs::path cache = environment_variable("TUPPENCE_CACHE").value_or(caches / "tuppence");
  const fs::path installed = cache / "servers/minio/bin/minio";
  return path_exists(installed) ? installed.native() : "minio";
}

class Minio {
 public:
  Minio() {
    const Port port = must(free_port());
    environment_ = {{"AWS_ENDPOINT_URL", loopback_url(port)},
                    {"AWS_ACCESS_KEY_ID", "test-access-key"},
                    {"AWS_SECRET_ACCESS_KEY", random_hex(32)},
                    {"AWS_EC2_METADATA_DISABLED", "true"},
                    {"HOME", folder_.path()}};
    // setpriv has the server killed even if the test program crashes.
    pid_ = must(spawn(
        {.program = "setpriv",
         .arguments = {"setpriv", "--pdeathsig", "KILL", minio_program(), "server", "--address",
                       fmt::format("{}:{}", kLoopback, port), folder_ / "data"},
         .environment = Environment{{"MINIO_ROOT_USER", environment_["AWS_ACCESS_KEY_ID"]},
                                    {"MINIO_ROOT_PASSWORD", environment_["AWS_SECRET_ACCESS_KEY"]},
                                    {"MINIO_BROWSER", "off"},
                                    {"MINIO_UPDATE", "off"},
                                    {"MINIO_CALLHOME_ENABLE", "off"},
                                    {"HOME", folder_.path()},
                                    {"PATH", environment_variable("PATH").value_or("")}}}));
    wait_until_ready(must(Url::parse(loopback_url(port) + "/minio/health/cluster")));
  }

  Minio(const Minio&) = delete;
  Minio& operator=(const Minio&) = delete;

  ~Minio() {
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
  }

  [[nodiscard]] const Environment& environment() const { return environment_; }

 private:
  void wait_until_ready(const Url& health) const {
    WebClient web({}, {});
    while (::waitpid(pid_, nullptr, WNOHANG) == 0) {
      const auto response = web.fetch({.url = health}, {1s});
      if (response && response->status == 200) return;
      std::this_thread::sleep_for(20ms);
    }
    throw std::runtime_error("MinIO did not start. To install it, run: scripts/setup test");
  }

  ScratchFolder folder_;
  Environment environment_;
  pid_t pid_ = 0;
};

}  // namespace

const Environment& minio_environment() {
  static const Minio server;
  return server.environment();
}

std::string make_minio_bucket() {
  std::string name = "test-" + random_hex(12);
  must(must(S3Client::create(name, minio_environment()))->call({.method = "PUT"}));
  return name;
}

}  // namespace tuppence
