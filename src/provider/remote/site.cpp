#include "provider/remote/site.h"

#include <utility>

#include "provider/remote/bootstrap.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

/// Long enough for a slow disk. A transport may notice a dead link sooner.
constexpr Duration kLongestAnswer = 60s;

/// Those who queued behind a failure share it, and do not each wait for their own.
constexpr Duration kPauseAfterFailure = 200ms;

}  // namespace

Site::Site(OpenShell open_shell, std::string folder, std::stop_token stop)
    : open_shell_(std::move(open_shell)),
      folder_(std::move(folder)),
      stop_(std::move(stop)),
      disk_([this](const Json& head, std::string_view body) { return ask(head, body); }) {}

Result<SitePaths> Site::paths() {
  const auto turn = await_turn();
  if (!line_) TRY(connect());
  return paths_;
}

Result<NodeFacts> Site::survey() { return json_as<NodeFacts>(TRY(ask({{"op", "survey"}})).head); }

Result<Telegram> Site::ask(const Json& head, std::string_view body) {
  const auto turn = await_turn();
  // A line that was left idle may have been closed meanwhile, which is no outage.
  for (bool is_new = !line_;; is_new = true) {
    if (is_new) TRY(connect());
    const Instant asked_at = steady_time();
    auto reply = line_->ask(head, body, {kLongestAnswer, stop_});
    if (reply) return *std::move(reply);
    line_.reset();
    if (is_new || steady_time() - asked_at > 1s) return note_outage(reply.error());
  }
}

std::optional<Error> Site::outage() const {
  const std::scoped_lock lock(outage_mutex_);
  return outage_;
}

std::unique_lock<std::mutex> Site::await_turn() {
  const std::scoped_lock next_in_line(queue_);
  return std::unique_lock(turn_);
}

Result<> Site::connect() {
  if (const auto last = outage(); last && steady_time() - failed_at_ < kPauseAfterFailure) {
    return *last;
  }
  const Patience patience{kLongestAnswer, stop_};
  const auto connected = [&]() -> Result<> {
    Line line(TRY(start_porter(open_shell_, folder_, patience)));
    const Telegram hello = TRY(TRY(line.ask({{"op", "hello"}}, {}, patience)));
    const auto paths = TRY(json_as<std::pair<std::string, std::string>>(hello.head));
    paths_ = {paths.first, paths.second};
    line_ = std::move(line);
    return {};
  }();
  if (!connected) return note_outage(connected.error());
  const std::scoped_lock lock(outage_mutex_);
  outage_.reset();
  return {};
}

Error Site::note_outage(Error error) {
  failed_at_ = steady_time();
  const std::scoped_lock lock(outage_mutex_);
  outage_ = error;
  return error;
}

}  // namespace tuppence
