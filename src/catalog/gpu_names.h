// One GPU goes by several names: "A100" in a job file, "A100-80GB" in the catalog, and
// "NVIDIA A100-SXM4-80GB" in the driver.
#pragma once

#include <string_view>

namespace tuppence {

/// Whether each hyphenated part of `name` is among the words of `model`. Case and spaces do not
/// count, so "rtx4090" names "GeForce RTX 4090"; but "A10" does not name "A100".
bool gpu_name_matches(std::string_view name, std::string_view model);

}  // namespace tuppence
