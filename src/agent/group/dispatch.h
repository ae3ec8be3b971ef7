// What a leader and a follower tell each other. All nodes of an attempt run the same executable.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "agent/group/role.h"

namespace tuppence {

struct Dispatch {
  enum class Kind : std::uint8_t {
    // At any time.
    kBeat,    ///< Either way, so that silence means something.
    kStop,    ///< Either way: `stop`.
    kPacket,  ///< Either way: `text` from or for the script that is `client`.
    kHangUp,  ///< Of `client`.
    kOutput,  ///< `text` for the log.
    kFacts,   ///< From the leader, when `facts` have changed.

    // In this order, and by turns. The follower begins. After a stop it goes on with kEnded.
    kHello,     ///< `name`, and the results folder as `text`.
    kWelcome,   ///< `port`, where the scripts meet.
    kRestored,  ///< Also from the leader, once it has sent the checkpoint.
    kReady,
    kStart,
    kEnded,    ///< `settlement`, as if the follower were alone.
    kSettled,  ///< `settlement`.
    kKept,     ///< The outputs are in the results folder, or `text` says why not.
  };

  Kind kind = Kind::kBeat;
  std::string text;
  ClientId client{};
  std::string name;
  Port port{};
  std::optional<Stop> stop;
  std::optional<ScriptFacts> facts;
  std::optional<Settlement> settlement;
};

std::string encode_dispatch(const Dispatch& dispatch);

/// Removes the first from `bytes`. Gives nothing if it is not whole yet.
Result<std::optional<Dispatch>> take_dispatch(std::string& bytes);

}  // namespace tuppence
