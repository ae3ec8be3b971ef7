// Turns a source into a dataset version.
#pragma once

#include <string>
#include <string_view>

#include "dataset/write/packer.h"

namespace tuppence {

struct Packed : Published {
  std::uint64_t resumed = 0;  ///< The samples that an interrupted pack had stored already.
};

/// Publishes nothing unless it succeeds. Packing what the latest version holds makes no new one.
Result<Packed> pack(const std::string& source, std::string_view uri, const PackOptions& options);

/// Stores the objects of that pack which are missing, and publishes nothing.
Result<> repair(const std::string& source, std::string_view uri, const PackOptions& options);

/// For a source of which nothing could be packed.
Error nothing_to_pack(const std::string& source, const std::vector<SkippedFile>& skipped);

}  // namespace tuppence
