// The one lossy option of packing: a limit on the size of the field `image`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "dataset/write/sample.h"
#include "image/shrink.h"

namespace tuppence {

/// From the two options as they were given. Nothing if neither was.
Result<std::optional<Shrinking>> parse_shrinking(std::optional<std::string_view> max_side,
                                                 std::optional<std::string_view> quality);

/// Says whether the sample's picture was large, and so has been replaced. A sample that also has a
/// mask is an ErrorKind::kConflict: it is sound, and must not be skipped as if it were damaged.
Result<bool> shrink_sample(Sample& sample, const Shrinking& shrinking);

}  // namespace tuppence
