// From a Job and its pods to a Grant.
#pragma once

#include <string>
#include <vector>

#include "provider/kubernetes/pod_status.h"

namespace tuppence::kubernetes {

struct JobStatus {
  Json job;                     ///< Null if it has been deleted.
  std::vector<PodStatus> pods;  ///< In any order.
  std::string refusal;          ///< Why the Job's controller was last refused a pod.

  /// Whether `refusal` is worth asking for.
  [[nodiscard]] bool lacks_pods() const;
};

/// `before` is what the last poll gave: a pod that is gone takes its name and its story with it.
Grant grant_for(const JobStatus& status, const Grant& before, Time now, Duration gathering_time);

/// Whether an admission plugin's message is of a quota that is only used up for now.
bool is_quota_busy(std::string_view message);

}  // namespace tuppence::kubernetes
