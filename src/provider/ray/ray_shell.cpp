#include "provider/ray/ray_shell.h"

#include <algorithm>
#include <thread>

#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

// Their product bounds what a shell holds of the head's memory.
constexpr std::size_t kLargestMessage = 2 << 20;
constexpr std::uint64_t kMostUntaken = 4;

// An actor looks for messages less often the longer it has had none, but for a long time at least
// this often. Each fetch adds to Ray's logs, so we wait until one is likely to find the reply.
constexpr Duration kActorsPause = 100ms;
constexpr Duration kShortestPause = 8ms;
constexpr Duration kLongestPause = 500ms;

class RayShell final : public Stream {
 public:
  RayShell(RayDashboard& dashboard, std::string_view node, std::string_view mailbox)
      : dashboard_(&dashboard), node_(node), mailbox_(mailbox) {}

  Result<> open(const std::string& script, const Patience& patience) {
    TRY(read("shells", patience));  // Nobody would delete a message for an actor that is gone.
    TRY(send(script, patience));
    return await(patience, [&]() -> Result<bool> {
      return TRY(read("shells", patience)).find(name_) != std::string::npos;
    });
  }

  Result<> write(std::string_view bytes, const Patience& patience) override {
    for (std::size_t start = 0; start < bytes.size(); start += kLargestMessage) {
      TRY(fetch_until(patience, [&] { return sent_ - taken_ < kMostUntaken; }));
      TRY(send(bytes.substr(start, kLargestMessage), patience));
    }
    return {};
  }

  Result<std::size_t> read_some(std::span<char> buffer, const Patience& patience) override {
    if (unread().empty() && !ending_ && counted_ < received_) TRY(send({}, patience));
    TRY(fetch_until(patience, [&] { return !unread().empty() || ending_; }));
    if (unread().empty() && !trim(*ending_).empty()) return failure("{}", trim(*ending_));
    const std::size_t count = unread().copy(buffer.data(), buffer.size());
    handed_out_ += count;
    return count;
  }

 private:
  [[nodiscard]] std::string_view unread() const {
    return std::string_view(output_).substr(handed_out_);
  }

  [[nodiscard]] std::string package(std::uint64_t number) const {
    return fmt::format("{}.{}.{:012}", mailbox_, name_, number);
  }

  Result<> send(std::string_view data, const Patience& patience) {
    pause_ = std::min(steady_time() - last_sent_, kActorsPause) + kShortestPause;
    if (pause_ < kActorsPause) pause_ /= 2;
    counted_ = received_;
    const auto message = fmt::format("{:020}{}", received_, data);
    const auto sent = dashboard_->put_package(package(sent_++), message, patience);
    last_sent_ = steady_time();
    return sent ? sent : give_up(sent.error());
  }

  Result<std::string> read(std::string_view file, const Patience& patience) {
    auto content =
        dashboard_->read_log(node_, fmt::format("tuppence/{}/{}", mailbox_, file), patience);
    if (content || content.error().kind != ErrorKind::kNotFound) return content;
    // Not ErrorKind::kConflict: the driver is about to say more exactly what has happened.
    return failure("the job's Ray actor is gone, or has closed this shell");
  }

  Result<> fetch(const Patience& patience) {
    const std::string content = TRY(read(name_, patience));
    const RayShellFile file = TRY(parse_ray_shell_file(content));
    if (file.offset > received_ || file.offset + file.output.size() < received_) {
      return failure("a Ray node has lost count of its output");
    }
    const std::string_view news = file.output.substr(received_ - file.offset);
    output_.erase(0, std::exchange(handed_out_, 0)).append(news);
    received_ += news.size();
    taken_ = file.taken;
    ending_ = file.ending;
    return {};
  }

  template <class Condition>
  Result<> fetch_until(const Patience& patience, Condition holds) {
    if (holds()) return {};
    return await(patience, [&]() -> Result<bool> {
      TRY(fetch(patience));
      return holds();
    });
  }

  template <class Look>
  Result<> await(const Patience& patience, Look look) {
    const Instant began = steady_time();
    for (Duration pause = pause_;; pause = std::min(pause * 3 / 2, kLongestPause)) {
      std::this_thread::sleep_for(pause);
      const Result<bool> is_done = look();
      if (!is_done) return give_up(is_done.error());
      if (*is_done) return {};
      if (const auto calm = patience.check(began); !calm) return give_up(calm.error());
    }
  }

  /// Has Ray delete the messages that the actor may never take.
  Error give_up(Error error) {
    while (taken_ < sent_ && dashboard_->lease_package(package(taken_), {1s})) ++taken_;
    return error;
  }

  RayDashboard* dashboard_;
  std::string node_;
  std::string mailbox_;
  std::string name_ = random_hex(12);

  std::uint64_t sent_ = 0;
  std::uint64_t taken_ = 0;
  Instant last_sent_;
  Duration pause_ = kShortestPause;  ///< Before the first fetch after a message.

  std::uint64_t received_ = 0;
  std::uint64_t counted_ = 0;  ///< `received_`, as the last message told it.
  std::string output_;
  std::size_t handed_out_ = 0;
  std::optional<std::string> ending_;
};

}  // namespace

Result<RayShellFile> parse_ray_shell_file(std::string_view content) {
  const std::size_t line_end = content.find('\n');
  const auto head = parse_json(content.substr(0, line_end));
  if (line_end == std::string_view::npos || !head || !head->contains("taken")) {
    return failure("Ray's dashboard does not hand over a log file as it is")
        .with_remedy("`tuppence doctor` names the version of Ray that is known to work.");
  }
  return RayShellFile{ray_field<std::uint64_t>(*head, "/taken"),
                      ray_field<std::uint64_t>(*head, "/offset"), content.substr(line_end + 1),
                      ray_field<std::optional<std::string>>(*head, "/ending")};
}

Result<std::unique_ptr<Stream>> open_ray_shell(RayDashboard& dashboard, const std::string& site,
                                               const std::string& script,
                                               const Patience& patience) {
  const auto parts = split(site, '/');
  auto shell = std::make_unique<RayShell>(dashboard, parts.front(), parts.back());
  TRY(shell->open(script, patience));
  return shell;
}

}  // namespace tuppence
