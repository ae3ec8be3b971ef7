// The name Json, for headers. Source files include base/json.h, which is slow to compile.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace tuppence {

using Json = nlohmann::json;

}  // namespace tuppence

/// Declares the conversions that TUPPENCE_JSON_FIELDS or TUPPENCE_JSON_NAMED defines.
#define TUPPENCE_HAS_JSON(Type)                \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, Type& value)  // NOLINT(bugprone-macro-parentheses)
