// Keeps a job's secrets out of its log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "job/assignment.h"

namespace tuppence {

/// The values of the job's secrets and of AWS's keys, and the longer lines of those that have
/// several. A value of under four bytes is left out: to hide every "1" would only ruin the log.
std::vector<std::string> secrets_of(const Assignment& assignment);

/// Replaces secrets with "***" in a stream, wherever that is cut.
class SecretMask {
 public:
  explicit SecretMask(std::vector<std::string> secrets = {}) : secrets_(std::move(secrets)) {}

  /// Gives what can be shown by now. It holds back only an end that may be a secret's beginning.
  std::string pass(std::string_view bytes);

  /// For when the stream pauses. Gives what is held back if that is too short to tell anything
  /// about a secret, as the last letter of a prompt is. The rest of a secret is masked all the
  /// same.
  std::string release_harmless();

  /// For when the stream ends.
  std::string release_all();

  /// A text that is no part of the stream.
  [[nodiscard]] std::string masked(std::string_view text) const;

 private:
  [[nodiscard]] std::size_t open_end() const;
  std::string show_until(std::size_t end);

  std::vector<std::string> secrets_;
  std::string tail_;          ///< The end of the stream, as far as it may begin a secret.
  std::vector<bool> hidden_;  ///< For each byte of `tail_`, whether it is known to be in one.
  std::size_t shown_ = 0;     ///< How much of `tail_` has been given out.
  bool was_hiding_ = false;   ///< The last thing given out was the mask.
};

}  // namespace tuppence
