// Writing objects. The store checks every request's body against its SHA-256, so damage on the way
// is refused and sent again. A large object goes in parts, several at once.
#pragma once

#include <string>
#include <string_view>

#include "store/s3/client.h"

namespace tuppence {

Result<> upload(S3Client& client, const std::string& key, std::string_view content);

/// Holds only a few parts in memory at a time.
Result<> upload_file(S3Client& client, const std::string& key, const File& file);

/// Says whether this call made the object, even if the answer to its write was lost.
Result<bool> upload_if_absent(S3Client& client, const std::string& key, std::string_view content);

/// Some stores take a conditional write for a plain one. This finds out, by writing again what
/// upload_if_absent has just written.
Result<> check_overwrite_is_refused(S3Client& client, const std::string& key,
                                    std::string_view content);

/// Frees the parts of an unfinished upload. One that is gone already is no error.
Result<> abort_upload(S3Client& client, const std::string& key, const std::string& upload_id);

}  // namespace tuppence
