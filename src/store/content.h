// Objects named by their content. Storing one twice stores it once, and none can ever change.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "store/store.h"

namespace tuppence {

inline constexpr const char* kContentFolder = "objects";

std::string content_key(const Digest& digest);

/// Nothing if the key is not of that form.
std::optional<Digest> digest_in_key(std::string_view key);

Result<Digest> put_content(Store& store, std::string_view content);

/// Fails if what is stored does not match the digest.
Result<std::string> get_content(const Store& store, const Digest& digest);

}  // namespace tuppence
