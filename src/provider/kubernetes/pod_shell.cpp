#include "provider/kubernetes/pod_shell.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "provider/kubernetes/document.h"
#include "provider/kubernetes/manifest.h"

namespace tuppence::kubernetes {
namespace {

/// Every release speaks it. Version 5 adds only a way to close the input alone.
constexpr const char* kProtocol = "v4.channel.k8s.io";

/// The first byte of each message names its channel.
constexpr char kInput = 0;
constexpr char kOutput = 1;
constexpr char kErrors = 2;
constexpr char kStatus = 3;

/// The other end holds a whole message in memory.
constexpr std::size_t kLargestMessage = 1 << 18;
constexpr std::size_t kErrorBytesKept = 1000;

class PodShell final : public Stream {
 public:
  explicit PodShell(std::unique_ptr<WebSocket> socket) : socket_(std::move(socket)) {}

  Result<std::size_t> read_some(std::span<char> buffer, const Patience& patience) override {
    while (unread_.empty() && !has_ended_) TRY(receive(patience));
    const std::size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

  Result<> write(std::string_view bytes, const Patience& patience) override {
    for (std::size_t sent = 0; sent < bytes.size(); sent += kLargestMessage) {
      TRY(socket_->send(std::string(1, kInput).append(bytes.substr(sent, kLargestMessage)),
                        patience));
    }
    return {};
  }

 private:
  Result<> receive(const Patience& patience) {
    auto message = TRY(socket_->receive(patience));
    if (!message) return failure("the line to the pod was closed");
    message_ = *std::move(message);
    if (message_.empty()) return {};
    const auto content = std::string_view(message_).substr(1);
    if (message_.front() == kOutput) unread_ = content;
    if (message_.front() == kErrors) {
      errors_ += content;
      errors_.erase(0, errors_.size() - std::min(errors_.size(), kErrorBytesKept));
    }
    if (message_.front() != kStatus || content.empty()) return {};
    has_ended_ = true;
    const Json status = parse_json(content).value_or(nullptr);
    if (field(status, {"status"}) == "Success") return {};
    return failure("{}",
                   errors_.empty() ? text_at(status, {"message"}) : std::string(trim(errors_)));
  }

  std::unique_ptr<WebSocket> socket_;
  std::string message_;
  std::string_view unread_;  ///< Of `message_`.
  std::string errors_;
  bool has_ended_ = false;
};

}  // namespace

Result<std::unique_ptr<Stream>> open_pod_shell(ApiServer& api, const std::string& pod,
                                               const std::string& script,
                                               const Patience& patience) {
  const std::string target = fmt::format(
      "{}/{}/exec?container={}&stdin=true&stdout=true&stderr=true&command=sh&command=-c&command={}",
      api.pods(), pod, kContainer, percent_encode(script));
  return std::make_unique<PodShell>(TRY(api.open_socket(target, kProtocol, patience)));
}

}  // namespace tuppence::kubernetes
