// Keeps credentials between requests, and renews them before they expire.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "net/aws/credential_sources.h"

namespace tuppence {

/// Is safe from any thread. One thread renews, while the others go on with the old credentials for
/// as long as those are good.
class CredentialCache {
 public:
  using Search = std::function<FoundCredentials(const std::stop_token&)>;

  explicit CredentialCache(Search search) : search_(std::move(search)) {}

  /// Searches with find_credentials. The files are read anew each time, since tools rewrite them.
  CredentialCache(Environment environment, WebClient& web);

  /// Empty if no source has ever had any.
  FoundCredentials get(Time now, const std::stop_token& stop);

  /// Says that a service refused what `get` gave, so that the next call searches again.
  void reject(const std::optional<AwsCredentials>& refused);

 private:
  [[nodiscard]] bool is_usable(Time now) const;
  void take(const FoundCredentials& found, Time now);

  Search search_;
  std::mutex mutex_;
  std::condition_variable_any searched_;
  bool is_searching_ = false;
  bool is_known_ = false;  ///< Whether `credentials_` comes from a search, and is not rejected.
  std::optional<AwsCredentials> credentials_;
  std::optional<Error> error_;  ///< Of the last search.
  Time next_search_;
};

}  // namespace tuppence
