// Where the leader lets its followers in. Nothing here blocks, so no caller can hold up another.
#pragma once

#include <list>
#include <map>
#include <string>
#include <vector>

#include "agent/group/handshake.h"

namespace tuppence {

struct Arrival {
  int rank = 0;
  File dispatches;
  File files;
};

class Door {
 public:
  static Result<Door> open(const std::string& key);

  [[nodiscard]] Port port() const { return port_; }
  [[nodiscard]] std::vector<int> descriptors() const;

  /// Those that have now made both their connections.
  std::vector<Arrival> admit();

 private:
  std::string key_;
  File listener_;
  Port port_{};
  std::list<Handshake> callers_;
  std::map<int, Arrival> halfway_;
};

}  // namespace tuppence
