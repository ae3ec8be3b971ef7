// Reading objects. A body that breaks or stalls is resumed where it stopped. If the object has been
// replaced meanwhile, the read starts again, so it never mixes two contents.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "store/s3/client.h"

namespace tuppence {

Result<std::string> download(S3Client& client, const std::string& key);

/// Fills `buffer`, which must not be empty, and fails if the object ends first.
Result<> download_range(S3Client& client, const std::string& key, std::uint64_t offset,
                        std::span<char> buffer, const std::stop_token& stop);

struct S3Object {
  Bytes size;
  Time modified;
  HttpHeaders headers;
};

Result<std::optional<S3Object>> inspect(S3Client& client, const std::string& key);

}  // namespace tuppence
