// Names such as "prod" that point at a version's number, and can be moved.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "store/store.h"

namespace tuppence {

Result<std::optional<int>> find_tag(const Store& store, std::string_view name);
Result<std::map<std::string, int>> list_tags(const Store& store);

Result<> set_tag(Store& store, std::string_view name, int version);
Result<> remove_tag(Store& store, std::string_view name);

}  // namespace tuppence
