#include "base/process.h"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

namespace tuppence {
namespace {

/// The null-ended array that exec(3) takes. It points into `strings`.
std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// A launch made ready, so that starting it allocates nothing and is safe after a fork.
class PreparedLaunch {
 public:
  explicit PreparedLaunch(const Launch& launch) : program_(launch.program.c_str()) {
    for (const auto& [name, value] : launch.environment.value_or(current_environment())) {
      variables_.push_back(fmt::format("{}={}", name, value));
    }
    argv_ = pointers_to(launch.arguments);
    envp_ = pointers_to(variables_);

    posix_spawn_file_actions_init(&actions_);
    connect(STDIN_FILENO, launch.input);
    connect(STDOUT_FILENO, launch.output);
    connect(STDERR_FILENO, launch.errors);
    connect(kKeptDescriptor, launch.keep);
    posix_spawn_file_actions_addclosefrom_np(&actions_,
                                             kKeptDescriptor + (launch.keep != nullptr ? 1 : 0));
    posix_spawn_file_actions_addchdir_np(&actions_, launch.folder.c_str());

    posix_spawnattr_init(&attributes_);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    posix_spawnattr_setflags(&attributes_,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }

  PreparedLaunch(const PreparedLaunch&) = delete;
  PreparedLaunch& operator=(const PreparedLaunch&) = delete;

  ~PreparedLaunch() {
    posix_spawn_file_actions_destroy(&actions_);
    posix_spawnattr_destroy(&attributes_);
  }

  /// Returns an errno value, or 0.
  int start(pid_t& pid) const {
    return posix_spawnp(&pid, program_, &actions_, &attributes_, argv_.data(), envp_.data());
  }

 private:
  void connect(int descriptor, const File* file) {
    if (file != nullptr) {
      posix_spawn_file_actions_adddup2(&actions_, file->descriptor(), descriptor);
    } else {
      posix_spawn_file_actions_addopen(&actions_, descriptor, "/dev/null", O_RDWR, 0);
    }
  }

  const char* program_;
  std::vector<std::string> variables_;
  std::vector<char*> argv_;
  std::vector<char*> envp_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

int wait_for(pid_t pid) {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0));
  return exit_code_of(status);
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

}  // namespace

Result<pid_t> spawn(const Launch& launch) {
  pid_t pid = 0;
  if (const int code = PreparedLaunch(launch).start(pid)) {
    return os_error("start", launch.program, code);
  }
  return pid;
}

Result<> spawn_detached(const Launch& launch) {
  const PreparedLaunch prepared(launch);
  const pid_t go_between = ::fork();
  if (go_between < 0) return os_error("start", launch.program);
  if (pid_t pid = 0; go_between == 0) ::_exit(prepared.start(pid));
  if (const int code = wait_for(go_between)) return os_error("start", launch.program, code);
  return {};
}

Result<std::string> capture_output(const std::vector<std::string>& command) {
  Pipe pipe = TRY(Pipe::open());
  const pid_t pid =
      TRY(spawn({.program = command.front(), .arguments = command, .output = &pipe.writer}));
  pipe.writer = {};
  auto output = pipe.reader.read_to_end();
  if (const int code = wait_for(pid)) return failure("{} exited with {}", command.front(), code);
  return output;
}

int exit_code_of(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Result<Pipe> Pipe::open() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return os_error("open", "a pipe");
  return Pipe{{ends[0], "a pipe"}, {ends[1], "a pipe"}};
}

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words) quoted.push_back(shell_word(word));
  return join(quoted, " ");
}

}  // namespace tuppence
