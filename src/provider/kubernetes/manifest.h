// The Indexed Job that holds an attempt's pods. It tells nothing of what they will run.
#pragma once

#include <string>

#include "base/json.h"
#include "provider/remote/cluster.h"

namespace tuppence::kubernetes {

/// Jobs and their pods have these labels, with Patron::owner and `attempt_name`.
inline constexpr const char* kOwnerLabel = "tuppence/owner";
inline constexpr const char* kAttemptLabel = "tuppence/attempt";

inline constexpr const char* kContainer = "job";

/// NVIDIA's device plugin offers this resource, and its feature discovery sets these labels.
inline constexpr const char* kGpuResource = "nvidia.com/gpu";
inline constexpr const char* kGpuModelLabel = "nvidia.com/gpu.product";
inline constexpr const char* kGpuMebibytesLabel = "nvidia.com/gpu.memory";

std::string job_name(const std::string& owner, AttemptId attempt);

/// `root` is the site's. The first container of `pod_template`, if it has any, becomes ours.
Result<Json> job_manifest(const Demand& demand, const std::string& owner, const std::string& root,
                          Json pod_template);

}  // namespace tuppence::kubernetes
