// One end of the connection between a leader and a follower. No call waits for the other end.
//
// A thread does the writing, and sends a beat when there is nothing else. So an agent that is busy
// with its disk for minutes is not taken for dead.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "agent/group/dispatch.h"

namespace tuppence {

class Wire {
 public:
  Wire(File socket, Duration patience);

  /// Gives what has not been sent yet a moment to leave.
  ~Wire();

  [[nodiscard]] const File& socket() const { return socket_; }

  void send(const Dispatch& dispatch);

  /// The bytes that the kernel has not taken yet.
  [[nodiscard]] std::size_t backlog() const;

  /// Some of what has come. Fails once the connection is closed, or has been silent for too long.
  Result<std::vector<Dispatch>> receive(Instant now);

 private:
  void keep_writing(const std::stop_token& stop);

  File socket_;
  Duration patience_;
  std::string received_;
  Instant heard_at_ = steady_time();

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string outbox_;
  std::size_t being_written_ = 0;
  std::jthread writer_;
};

}  // namespace tuppence
