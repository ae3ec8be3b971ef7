// The names of jobs and attempts.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json_fwd.h"

namespace tuppence {

/// Counts from 1, so that it is easy to type. In JSON it is a string, which leaves room for others.
struct JobId {
  std::int64_t number = 0;

  static Result<JobId> parse(std::string_view text);
  auto operator<=>(const JobId&) const = default;
};

struct AttemptId {
  JobId job;
  int number = 0;

  auto operator<=>(const AttemptId&) const = default;
};

TUPPENCE_HAS_JSON(JobId);
TUPPENCE_HAS_JSON(AttemptId);

inline std::string to_string(JobId id) { return std::to_string(id.number); }

Error no_such_job(std::string_view id);

}  // namespace tuppence
