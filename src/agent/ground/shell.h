// The shell that runs a job's scripts: bash, or sh where there is none, as in a busybox image.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/process.h"

namespace tuppence {

/// Looks along a list of folders such as PATH.
std::optional<fs::path> find_program(std::string_view name, std::string_view search_path);

/// `options` are the shell's, and end in "c".
Launch shell_launch(const char* options, const std::string& script, const Environment& environment,
                    const fs::path& folder);

}  // namespace tuppence
