// What a machine tells the server about itself.
#pragma once

#include <string>
#include <vector>

#include "catalog/machine.h"

namespace tuppence {

struct NodeFacts {
  Machine machine;
  Machine taken;                       ///< The GPUs that some program is using, ours or not.
  std::vector<std::string> addresses;  ///< By which other nodes may reach it, the likeliest first.
  std::string container_program;       ///< "docker" or "podman", if it has one.
  bool has_bash = false;
  Bytes free_space;
  std::vector<std::string> attempts;  ///< The names of the attempts' folders that are on it.
};

TUPPENCE_HAS_JSON(NodeFacts);

}  // namespace tuppence
