// How a follower finds its leader, which may not be listening yet. All addresses and ports are
// tried at once, since a firewall or a stranger can keep any one of them waiting.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/group/handshake.h"
#include "base/clock.h"
#include "net/resolver.h"

namespace tuppence {

struct Answered {
  File socket;
  IpAddress address;
};

class Dialler {
 public:
  /// `hosts` are addresses or names, the best first.
  Dialler(const std::vector<std::string>& hosts, std::string key, Calling calling);

  [[nodiscard]] std::vector<int> descriptors() const;

  /// Call it often, until it gives something. It blocks only to look a name up.
  std::optional<Answered> advance(Instant now);

  /// What last went wrong with each host.
  [[nodiscard]] std::string troubles() const;

 private:
  struct Number {
    IpAddress address;
    Port port{};
    std::optional<Handshake> handshake;
    Instant dialled_at;
    std::optional<Instant> proved_at;
  };

  struct Target {
    std::string host;
    std::vector<Number> numbers;
    std::string trouble = "no answer";
  };

  void add_numbers(Target& target, const IpAddress& address) const;
  void look_names_up(Instant now);
  Result<> try_number(Number& number, Instant now) const;

  std::string key_;
  Calling calling_;
  std::vector<Target> targets_;
  Instant look_up_at_;
};

}  // namespace tuppence
