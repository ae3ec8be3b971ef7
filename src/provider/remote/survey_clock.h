// Tells whether a survey that was asked for is still worth waiting for. It reads no clock.
#pragma once

#include <optional>
#include <utility>

#include "base/clock.h"

namespace tuppence {

class SurveyClock {
 public:
  void ask(Instant now) {
    asked_at_ = asked_at_.value_or(now);
    is_asked_again_ = true;
  }

  /// Says whether one is wanted.
  bool begin(Instant now) {
    began_at_ = now;
    return std::exchange(is_asked_again_, false);
  }

  void end(Instant now, bool has_answer) {
    if (has_answer) took_ = now - began_at_;
    asked_at_ = is_asked_again_ ? std::optional(now) : std::nullopt;
  }

  [[nodiscard]] bool is_awaited(Instant now) const { return asked_at_ && !is_late(now); }

  /// A machine that is always slow to answer, as some GPU drivers are, gets longer.
  [[nodiscard]] bool is_late(Instant now) const {
    return asked_at_ && now - *asked_at_ > std::chrono::milliseconds(1500) + 2 * took_;
  }

 private:
  std::optional<Instant> asked_at_;
  bool is_asked_again_ = false;
  Instant began_at_;
  Duration took_ = std::chrono::seconds(1);
};

}  // namespace tuppence
