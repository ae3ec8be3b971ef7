// The keys that sign a request to AWS.
#pragma once

#include <optional>
#include <string>

#include "base/clock.h"

namespace tuppence {

struct AwsCredentials {
  std::string access_key;
  std::string secret_key;
  std::string session_token;  ///< Empty for keys that are not temporary.
  std::optional<Time> expiry;
  std::string origin;  ///< For messages: "the profile dev", "the instance's role".

  bool operator==(const AwsCredentials&) const = default;
};

}  // namespace tuppence
