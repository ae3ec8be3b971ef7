#include "job/job_spec.h"

#include "base/json.h"
#include "base/text.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Work, samples, global_batch);
TUPPENCE_JSON_FIELDS(JobSpec, name, folder, image, setup, run, params, env, secrets, data, staged,
                     store, persist, outputs, resources, work, deadline, budget, timeout,
                     stall_after, retries);

Digest workload_of(const JobSpec& spec) {
  return Digest::of(
      dump_json({spec.name, spec.folder, spec.run, spec.params, spec.env, spec.data, spec.staged}));
}

TextMap store_settings(TextMap variables) {
  std::erase_if(variables, [](const auto& variable) {
    return std::ranges::none_of(std::array{"AWS_", "TUPPENCE_CACHE_", "TUPPENCE_S3_"},
                                [&](auto prefix) { return variable.first.starts_with(prefix); });
  });
  return variables;
}

Result<> check_variable_name(std::string_view name) {
  const std::string lower = to_lower(name);
  const bool is_word =
      lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos;
  if (is_word && !lower.empty() && lower.front() > '9') return {};
  return bad_input("'{}' cannot be the name of an environment variable", name)
      .with_remedy("Use letters, digits and _, and do not begin with a digit.");
}

std::string data_variable(std::string_view dataset_name) {
  std::string variable = "TUPPENCE_DATA_" + to_upper(dataset_name);
  std::ranges::replace(variable, '-', '_');
  return variable;
}

}  // namespace tuppence
