#include "agent/group/door.h"

#include <fmt/ranges.h>

#include "agent/group/sockets.h"

namespace tuppence {
namespace {

/// Beyond this the oldest is dropped. A follower calls again.
constexpr std::size_t kMostCallers = 256;

}  // namespace

Result<Door> Door::open(const std::string& key) {
  Door door;
  door.key_ = key;
  Error trouble;
  for (const Port port : ports_for(key)) {
    auto listener = listen_on(port);
    if (!listener) {
      trouble = listener.error();
      continue;
    }
    door.listener_ = *std::move(listener);
    door.port_ = port;
    return door;
  }
  return trouble.at(fmt::format("ports {}", fmt::join(ports_for(key), ", ")));
}

std::vector<int> Door::descriptors() const {
  std::vector<int> all{listener_.descriptor()};
  for (const Handshake& caller : callers_) all.push_back(caller.descriptor());
  return all;
}

std::vector<Arrival> Door::admit() {
  for (std::size_t turn = 0; turn < kMostCallers / 2; ++turn) {
    auto socket = accept_from(listener_);
    if (!socket) break;
    callers_.emplace_back(*std::move(socket), key_);
    if (callers_.size() > kMostCallers) callers_.pop_front();
  }

  std::vector<Arrival> arrivals;
  callers_.remove_if([&](Handshake& caller) {
    const auto calling = caller.answer();
    if (!calling || !*calling) return !calling;
    const auto [rank, purpose] = **calling;
    Arrival& arrival = halfway_[rank];
    arrival.rank = rank;
    (purpose == Calling::Purpose::kFiles ? arrival.files : arrival.dispatches) =
        caller.take_socket();
    if (arrival.files.descriptor() >= 0 && arrival.dispatches.descriptor() >= 0) {
      arrivals.push_back(std::move(halfway_.extract(rank).mapped()));
    }
    return true;
  });
  return arrivals;
}

}  // namespace tuppence
