// Opening a store on behalf of another process.
#pragma once

#include <memory>
#include <string_view>

#include "base/host.h"
#include "store/store.h"

namespace tuppence {

/// As open_store, but every setting and credential comes from `environment`.
Result<std::unique_ptr<Store>> open_store_with(std::string_view uri,
                                               const Environment& environment);

}  // namespace tuppence
