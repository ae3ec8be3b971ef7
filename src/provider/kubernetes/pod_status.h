// What the status of one pod means for its attempt. Causes keep the names that Kubernetes has for
// them, since those are what people search for.
#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "provider/remote/cluster.h"

namespace tuppence::kubernetes {

struct PodStatus {
  int rank = 0;
  GrantedNode node;
  std::optional<Time> scheduled_at;
  bool is_running = false;
  bool has_run = false;  ///< It may still.
  std::string remark;    ///< What it waits for.

  /// Why it has ended, is about to, or will never start.
  std::optional<Ended> ending;

  /// Its ending may be only the Job's answer to that of another pod.
  bool is_merely_deleted = false;
};

PodStatus read_pod_status(const Json& pod, Time now);

}  // namespace tuppence::kubernetes
