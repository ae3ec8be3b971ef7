#include "agent/group/wire.h"

#include <utility>

#include "agent/group/sockets.h"

namespace tuppence {
namespace {

constexpr int kBeatsPerPatience = 10;
constexpr Duration kLastMoment = std::chrono::milliseconds(200);

}  // namespace

Wire::Wire(File socket, Duration patience)
    : socket_(std::move(socket)),
      patience_(patience),
      writer_([this](const std::stop_token& stop) { keep_writing(stop); }) {}

Wire::~Wire() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kLastMoment, [&] { return outbox_.empty() && being_written_ == 0; });
}

void Wire::send(const Dispatch& dispatch) {
  const std::string bytes = encode_dispatch(dispatch);
  {
    const std::scoped_lock lock(mutex_);
    outbox_ += bytes;
  }
  changed_.notify_all();
}

std::size_t Wire::backlog() const {
  const std::scoped_lock lock(mutex_);
  return outbox_.size() + being_written_;
}

Result<std::vector<Dispatch>> Wire::receive(Instant now) {
  std::vector<Dispatch> dispatches;
  const auto bytes = socket_.read_some().value_or(std::string{});
  if (!bytes) {
    if (now - heard_at_ < patience_) return dispatches;
    return failure("nothing has been heard from it for {}", to_string(patience_));
  }
  if (bytes->empty()) return failure("its connection was closed");
  heard_at_ = now;
  received_ += *bytes;
  while (auto dispatch = TRY(take_dispatch(received_))) dispatches.push_back(*std::move(dispatch));
  return dispatches;
}

void Wire::keep_writing(const std::stop_token& stop) {
  const auto stream = stream_of(socket_);
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait_for(lock, stop, patience_ / kBeatsPerPatience, [&] { return !outbox_.empty(); });
    if (stop.stop_requested()) return;
    const std::string bytes = outbox_.empty() ? encode_dispatch({}) : std::exchange(outbox_, {});
    being_written_ = bytes.size();
    lock.unlock();
    ignore(stream->write(bytes, until_stopped(stop)));  // `receive` finds a broken connection too.
    lock.lock();
    being_written_ = 0;
    changed_.notify_all();
  }
}

}  // namespace tuppence
