#include "api/route.h"

#include "base/text.h"

namespace tuppence {

Result<Job> Call::job() const {
  return JobTable(services.database).find(TRY(JobId::parse(wildcards.front())));
}

Result<std::optional<std::int64_t>> Call::count(std::string_view name) const {
  constexpr std::int64_t kMost = std::int64_t{1} << 53;
  const auto text = request.parameter(name);
  if (!text) return std::nullopt;
  const auto number = parse_number<std::int64_t>(*text);
  if (!number || *number < 0 || *number > kMost) {
    return bad_input("{} must be a whole number from 0, not '{}'", name, *text);
  }
  return number;
}

}  // namespace tuppence
