// The numbered history of a dataset. Version N is a small object that names a manifest. It is
// written last, and only if N is free, so a reader never meets half a version and two writers
// never overwrite each other.
#pragma once

#include <string>
#include <string_view>

#include "base/digest.h"
#include "store/store.h"

namespace tuppence {

/// "LOCATION", "LOCATION@v3", or "LOCATION@" and at least 8 digits of a manifest's digest.
struct DatasetUri {
  std::string location;
  std::string version;  ///< Empty for the newest.

  /// An @ that is followed by anything else is part of the location.
  static DatasetUri parse(std::string_view uri);
};

struct Version {
  int number = 0;
  Digest manifest;
};

/// Names these very samples from any folder, whatever is packed there later.
std::string pinned_uri(const Store& store, const Version& version);

/// `wanted` is as in DatasetUri::version.
Result<Version> find_version(const Store& store, std::string_view wanted);

/// Makes `manifest` the newest version. If it already is, nothing changes.
Result<Version> publish_version(Store& store, const Digest& manifest);

}  // namespace tuppence
