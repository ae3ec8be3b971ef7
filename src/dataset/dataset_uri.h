// The address of a dataset: LOCATION[@VERSION][#SPLIT].
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "dataset/split.h"

namespace tuppence {

struct DatasetUri {
  std::string location;

  /// "v3", a tag, or at least 8 digits of a manifest's digest. It is empty for the latest.
  std::string version;
  std::optional<Split> split;

  /// An @ is part of the location if a slash follows it, or if a folder has the whole name.
  static Result<DatasetUri> parse(std::string_view uri);

  /// For what applies to a whole version: refuses a split.
  static Result<DatasetUri> parse_whole(std::string_view uri);
};

/// 3 for "v3".
std::optional<int> version_number_in(std::string_view version);
bool is_digest_prefix(std::string_view version);

/// Refuses a name that could be taken for any other kind of version.
Result<> check_tag_name(std::string_view name);

}  // namespace tuppence
