// Slow work that is done on another thread, one piece at a time, while the agent's loop goes on.
#pragma once

#include <deque>
#include <functional>
#include <future>

#include "base/file.h"

namespace tuppence {

class Errands {
 public:
  using Work = std::function<Result<>()>;
  using Then = std::function<void(const Result<>&)>;

  Errands();

  /// Becomes readable when a piece is done.
  [[nodiscard]] int descriptor() const { return done_.descriptor(); }
  [[nodiscard]] bool is_idle() const { return queue_.empty(); }

  /// `then` is called by `serve`.
  void add(Work work, Then then);
  void serve();

  /// Waits for the piece that is under way, and forgets them all.
  void abandon();

 private:
  struct Errand {
    Work work;
    Then then;
  };

  void begin_next();

  File done_;
  std::deque<Errand> queue_;
  std::future<Result<>> under_way_;
};

}  // namespace tuppence
