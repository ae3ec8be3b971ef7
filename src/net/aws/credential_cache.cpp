#include "net/aws/credential_cache.h"

#include <algorithm>

namespace tuppence {
namespace {

using namespace std::chrono_literals;

/// An instance's next credentials are ready at least this long before the old ones expire.
constexpr Duration kRenewalMargin = 5min;
constexpr Duration kLeastPause = 1s;

/// Within the margin, each search comes when half of the time that was left has gone.
Time renewal_time(const std::optional<AwsCredentials>& credentials, Time now) {
  if (!credentials || !credentials->expiry) return Time::max();
  const Duration left = *credentials->expiry - now;
  return now + std::max({left - kRenewalMargin, left / 2, kLeastPause});
}

}  // namespace

CredentialCache::CredentialCache(Environment environment, WebClient& web)
    : search_([environment = std::move(environment),
               &web](const std::stop_token& stop) -> FoundCredentials {
        const AwsSettings settings = TRY(AwsSettings::load(environment));
        return find_credentials({settings, web, stop});
      }) {}

FoundCredentials CredentialCache::get(Time now, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool must_wait = is_searching_ && !is_usable(now);
  if (must_wait && !searched_.wait(lock, stop, [&] { return !is_searching_; })) {
    return failure("stopped");
  }
  const bool has_waited_for_error = must_wait && error_;
  if (!is_searching_ && !has_waited_for_error && (!is_known_ || now >= next_search_)) {
    is_searching_ = true;
    lock.unlock();
    auto found = search_(stop);
    lock.lock();
    is_searching_ = false;
    searched_.notify_all();
    if (!found && stop.stop_requested()) return found;  // The others must not share this failure.
    take(found, now);
  }
  if (error_ && !is_usable(now)) return *error_;
  return credentials_;
}

void CredentialCache::reject(const std::optional<AwsCredentials>& refused) {
  const std::scoped_lock lock(mutex_);
  if (credentials_ == refused) is_known_ = false;
}

bool CredentialCache::is_usable(Time now) const {
  return is_known_ && (!credentials_ || !credentials_->expiry || now < *credentials_->expiry);
}

void CredentialCache::take(const FoundCredentials& found, Time now) {
  if (!found) {
    error_ = found.error();
  } else if (!*found && credentials_) {
    error_ = failure("{} no longer gives credentials", credentials_->origin);
  } else {
    error_.reset();
    credentials_ = *found;
    is_known_ = true;
  }
  next_search_ = renewal_time(credentials_, now);
}

}  // namespace tuppence
