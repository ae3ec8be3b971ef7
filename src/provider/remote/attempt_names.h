// What an attempt is called on machines that other users, homes and fleets may share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "job/ids.h"

namespace tuppence {

/// "OWNER-JOB-ATTEMPT": lower-case letters, digits and hyphens.
std::string attempt_name(const std::string& owner, AttemptId attempt);

/// Nothing if it is another owner's. More may follow after a hyphen.
std::optional<AttemptId> attempt_named(const std::string& owner, std::string_view name);

/// The AttemptFolder of one node, relative to the site's root: "attempts/OWNER-JOB-ATTEMPT-RANK".
std::string attempt_folder(const std::string& owner, AttemptId attempt, int rank);

}  // namespace tuppence
