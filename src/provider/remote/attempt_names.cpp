#include "provider/remote/attempt_names.h"

#include "base/text.h"
#include "node/porter.h"

namespace tuppence {

std::string attempt_name(const std::string& owner, AttemptId attempt) {
  return fmt::format("{}-{}-{}", owner, to_string(attempt.job), attempt.number);
}

std::optional<AttemptId> attempt_named(const std::string& owner, std::string_view name) {
  const auto parts = split(name, '-');
  if (parts.size() < 3 || parts[0] != owner) return std::nullopt;
  const auto job = JobId::parse(parts[1]);
  const auto number = parse_number<int>(parts[2]);
  if (!job || !number) return std::nullopt;
  return AttemptId{*job, *number};
}

std::string attempt_folder(const std::string& owner, AttemptId attempt, int rank) {
  return fmt::format("{}/{}-{}", kAttemptsOnNode, attempt_name(owner, attempt), rank);
}

}  // namespace tuppence
