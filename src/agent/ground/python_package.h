// The Python package travels inside the executable, so that a job can import it on any node.
#pragma once

#include "base/embedded.h"
#include "base/file.h"

namespace tuppence {

struct PythonPackage {
  std::string_view digest;
  std::span<const EmbeddedFile> files;  ///< By their paths within `tuppence/`.
};

/// The agent sets it to what `unpack` gave.
inline constexpr const char* kPackageVariable = "TUPPENCE_PYTHONPATH";

/// Within that folder. On PYTHONPATH in its place, this one gives way to an installed package.
inline constexpr const char* kFallbackFolder = "fallback";

/// Gives a folder for PYTHONPATH. It appears whole, and once for each release.
Result<fs::path> unpack(const PythonPackage& package, const fs::path& node_folder);

}  // namespace tuppence
