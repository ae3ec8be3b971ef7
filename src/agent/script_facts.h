// What stopping a script has to know about its checkpoints, over all ranks of all nodes.
#pragma once

namespace tuppence {

struct ScriptFacts {
  bool asks = false;              ///< A live process has called should_checkpoint().
  bool was_told = false;          ///< That has said yes since the notice.
  bool has_checkpointed = false;  ///< Since the notice.
  bool is_mid_write = false;

  bool operator==(const ScriptFacts&) const = default;
};

}  // namespace tuppence
