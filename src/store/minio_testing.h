// A real MinIO on loopback, for tests. It starts at first use, and ends with the test program.
#pragma once

#include <string>

#include "base/host.h"

namespace tuppence {

/// All the variables that it takes to reach the server, and none of the user's.
const Environment& minio_environment();

/// Gives the name of a new, empty bucket.
std::string make_minio_bucket();

}  // namespace tuppence
