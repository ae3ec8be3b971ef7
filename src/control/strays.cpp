#include "control/strays.h"

#include "job/journal.h"
#include "tracking/log_store.h"

namespace tuppence {
namespace {

std::string output_in(const DecodedRecords& decoded) {
  std::string text;
  for (const Record& record : decoded.records) {
    if (const auto* output = std::get_if<Output>(&record.event)) text += output->bytes;
  }
  return text;
}

}  // namespace

Result<> settle_stray(AttemptId id, Provider& provider, Database& database) {
  JobTable jobs(database);
  auto job = jobs.find(id.job);
  const bool is_known = job && id.number >= 1 && id.number <= std::ssize(job->attempts);
  if (!is_known || !job->attempts[id.number - 1].was_given_up) return provider.terminate(id);

  Attempt& attempt = job->attempts[id.number - 1];
  provider.follow(id, attempt.seats);
  TRY(provider.order(id, {Outcome::kLost}));
  const Observation seen = TRY(provider.observe(id, attempt.journal_offset));
  if (seen.presence != Presence::kGone && seen.journal.size() < kLargestRecord) return {};
  const DecodedRecords decoded = decode_records(seen.journal).value_or(DecodedRecords{});
  if (decoded.bytes == 0) return provider.terminate(id);

  attempt.journal_offset += decoded.bytes;
  return database.transaction(Durability::kPowerCut, [&]() -> Result<> {
    if (const std::string output = output_in(decoded); !output.empty()) {
      LogStore logs(database);
      TRY(logs.append_note(id, fmt::format("while out of reach, attempt {} printed:", id.number)));
      TRY(logs.append(id, output));
      TRY(logs.append_note(id, fmt::format("that was attempt {}", id.number)));
    }
    return jobs.save(*job);
  });
}

}  // namespace tuppence
