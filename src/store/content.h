// Objects named by their content. Storing one twice stores it once, and none can ever change.
#pragma once

#include <string>
#include <string_view>

#include "base/digest.h"
#include "store/store.h"

namespace tuppence {

std::string content_key(const Digest& digest);

Result<Digest> put_content(Store& store, std::string_view content);

/// Fails if what is stored does not match the digest.
Result<std::string> get_content(const Store& store, const Digest& digest);

}  // namespace tuppence
