#include "agent/group/log_mixer.h"

#include <utility>

#include <fmt/format.h>

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr Duration kHold = 500ms;

/// Two progress bars take turns, and each turn costs a line.
constexpr Duration kHoldBeforeCuttingIn = 5s;

constexpr std::size_t kMostHeld = 1 << 16;

}  // namespace

std::string LogMixer::add(int node, std::string_view bytes, Instant now) {
  Source& source = sources_[node];
  const std::size_t line_feed = bytes.rfind('\n');
  if (source.held.empty() || line_feed != std::string_view::npos) source.held_since = now;
  std::size_t ready = line_feed == std::string_view::npos ? 0 : source.held.size() + line_feed + 1;
  source.held += bytes;
  if (source.held.size() - ready > kMostHeld) ready = source.held.size();
  std::string written = write(node, std::string_view(source.held).substr(0, ready));
  source.held.erase(0, ready);
  return written;
}

std::string LogMixer::take_overdue(Instant now) {
  std::string written;
  for (auto& [node, source] : sources_) {
    const Duration hold = open_line_.value_or(node) == node ? kHold : kHoldBeforeCuttingIn;
    if (now >= source.held_since + hold) written += write(node, std::exchange(source.held, {}));
  }
  return written;
}

void LogMixer::line_was_ended() {
  if (open_line_) sources_[*open_line_].was_cut = true;
  open_line_.reset();
  is_at_margin_ = true;
}

std::string LogMixer::write(int node, std::string_view bytes) {
  if (bytes.empty()) return "";
  if (std::exchange(sources_[node].was_cut, false) && bytes.starts_with('\n')) {
    return write(node, bytes.substr(1));
  }
  std::string written;
  if (open_line_.value_or(node) != node) {
    written += '\n';
    line_was_ended();
  }
  const std::string prefix = node == 0 ? "" : fmt::format("[node {}] ", node);
  for (const char byte : bytes) {
    const bool only_ends_a_line = byte == '\r' || (byte == '\n' && open_line_);
    if (is_at_margin_ && !only_ends_a_line) written += prefix;
    written += byte;
    is_at_margin_ = byte == '\n' || byte == '\r';
    open_line_ = byte == '\n' ? std::nullopt : std::optional(node);
  }
  return written;
}

}  // namespace tuppence
