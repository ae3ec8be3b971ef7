#include "job/ids.h"

#include "base/json.h"
#include "base/text.h"

namespace tuppence {

Result<JobId> JobId::parse(std::string_view text) {
  if (const auto number = parse_number<std::int64_t>(text)) return JobId{*number};
  return no_such_job(text);
}

void to_json(Json& json, const JobId& value) { json = to_string(value); }

void from_json(const Json& json, JobId& value) {
  const auto id = JobId::parse(json.get<std::string>());
  if (!id) throw std::invalid_argument(id.error().message);
  value = *id;
}

TUPPENCE_JSON_FIELDS(AttemptId, job, number);

Error no_such_job(std::string_view id) {
  return not_found("there is no job {}", id).with_remedy("List the jobs with: tuppence ls");
}

}  // namespace tuppence
