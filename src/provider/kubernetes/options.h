// The options of `fleet add --kubernetes`.
#pragma once

#include <string>

#include "base/json.h"
#include "provider/fleet.h"

namespace tuppence::kubernetes {

inline constexpr const char* kKubeconfigOption = "--kubeconfig";
inline constexpr const char* kContextOption = "--context";
inline constexpr const char* kNamespaceOption = "--namespace";
inline constexpr const char* kImageOption = "--image";
inline constexpr const char* kPodTemplateOption = "--pod-template";
inline constexpr const char* kAutoscalesOption = "--autoscales";
inline constexpr const char* kGatherOption = "--gather-within";

/// See FleetKind::settle.
Result<> settle_options(Fleet& fleet);

/// Where each pod has its volume for Tuppence's files.
std::string root_in_pods(const Fleet& fleet);

/// How long some pods of a job may hold their nodes while the others have none.
Result<Duration> gathering_time(const Fleet& fleet);

/// An object, which may have `metadata` and `spec`. The file is read anew each time.
Result<Json> read_pod_template(const Fleet& fleet);

}  // namespace tuppence::kubernetes
