// The steps of a finish as JSON, in the manner of image/transforms_json.h.
#pragma once

#include <cstdint>

#include "base/json_fwd.h"
#include "loader/finish/finish.h"

namespace tuppence {

/// Whether it is such a step, or a transform that has one inside it.
bool belongs_to_finish(const Json& json);

/// Checks every value, and that the step may follow those that `finish` has. `stream` must be
/// another for each step of a loader.
Result<> add_step(Finish& finish, const Json& json, std::uint64_t stream);

}  // namespace tuppence
