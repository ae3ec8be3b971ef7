// Transforms as JSON, which is how other languages describe them.
#pragma once

#include "base/json_fwd.h"
#include "image/transforms.h"

namespace tuppence {

/// Reads an object that has the transform's name under "transform", and checks every value.
Result<Transform> parse_transform(const Json& json);

}  // namespace tuppence
