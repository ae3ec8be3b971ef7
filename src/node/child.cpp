#include "node/child.h"

#include <array>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "base/text.h"
#include "node/line.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLongestComplaint = 2000;

/// Unlike a pipe, it never fills, and a daemon that the child leaves behind cannot hold us up.
Result<File> memory_file(std::string_view content = {}) {
  File file(::memfd_create("tuppence", MFD_CLOEXEC), "a file in memory");
  if (file.descriptor() < 0) return os_error("make", "a file in memory");
  TRY(file.write(content));
  ::lseek(file.descriptor(), 0, SEEK_SET);
  return file;
}

Result<std::string> content_of(const File& file) {
  std::string content(TRY(file.size()), '\0');
  TRY(file.read_at(0, content));
  return content;
}

class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (pid_ == 0 || exit_code_) return;
    ::kill(pid_, SIGKILL);
    TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
  }

  Result<> start(const Program& program, const File& input, const File& output) {
    errors_ = TRY(memory_file());
    const std::optional<fs::path> path = find_program(program.words.front(), program.environment);
    if (!path) return not_found("{} is not installed", program.words.front());
    pid_ = TRY(spawn({.program = *path,
                      .arguments = program.words,
                      .environment = program.environment,
                      .input = &input,
                      .output = &output,
                      .errors = &errors_}));
    return {};
  }

  Result<int> wait(const Patience& patience) {
    const Instant began = steady_time();
    for (Duration pause = 200us; !exit_code_; pause = std::min<Duration>(2 * pause, 10ms)) {
      if (int status = 0; ::waitpid(pid_, &status, WNOHANG) == pid_) {
        exit_code_ = exit_code_of(status);
      } else {
        TRY(patience.check(began));
        std::this_thread::sleep_for(pause);
      }
    }
    return *exit_code_;
  }

  [[nodiscard]] Result<std::string> errors() const { return content_of(errors_); }

 private:
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
  File errors_;
};

class ChildStream final : public Stream {
 public:
  Result<> start(const Program& program) {
    name_ = program.words.front();
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      return os_error("connect to", name_);
    }
    const File theirs(ends[1], name_);
    socket_ = stream_over({ends[0], name_}, {::fcntl(ends[0], F_DUPFD_CLOEXEC, 0), name_});
    return child_.start(program, theirs, theirs);
  }

  Result<std::size_t> read_some(std::span<char> buffer, const Patience& patience) override {
    auto count = socket_->read_some(buffer, patience);
    if (count && *count > 0) return count;
    return last_words(count ? failure("the connection was closed") : count.error(), patience);
  }

  Result<> write(std::string_view bytes, const Patience& patience) override {
    const auto written = socket_->write(bytes, patience);
    if (written) return {};
    return last_words(written.error(), patience);
  }

 private:
  Error last_words(Error otherwise, const Patience& patience) {
    if (!child_.wait({500ms, patience.stop})) return otherwise;
    const std::string errors = child_.errors().value_or("");
    std::string_view said = trim(errors);
    said.remove_prefix(said.size() - std::min(said.size(), kLongestComplaint));
    return said.empty() ? otherwise : failure("{}", said);
  }

  std::string name_;
  Child child_;
  std::unique_ptr<Stream> socket_;
};

}  // namespace

std::optional<fs::path> find_program(const std::string& name, const Environment& environment) {
  if (name.find('/') != std::string::npos) return name;
  const auto variable = environment.find("PATH");
  const std::string folders = variable == environment.end() ? "/usr/bin:/bin" : variable->second;
  for (const std::string_view folder : split(folders, ':')) {
    fs::path path = fs::path(folder) / name;
    std::error_code error;
    const bool is_a_file = path.is_absolute() && fs::is_regular_file(path, error);
    if (is_a_file && ::access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

Result<std::unique_ptr<Stream>> talk_to(const Program& program) {
  auto stream = std::make_unique<ChildStream>();
  TRY(stream->start(program));
  return stream;
}

Result<Finished> run_to_end(const Program& program, std::string_view input,
                            const Patience& patience) {
  const File output = TRY(memory_file());
  Child child;
  TRY(child.start(program, TRY(memory_file(input)), output));
  Finished finished{TRY(at(program.words.front(), child.wait(patience)))};
  finished.output = TRY(content_of(output));
  finished.errors = TRY(child.errors());
  return finished;
}

}  // namespace tuppence
