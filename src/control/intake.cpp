#include "control/intake.h"

#include "job/journal.h"
#include "job/lifecycle.h"

namespace tuppence {
namespace {

void add_record(Intake& intake, const Record& record) {
  const int attempt = intake.job.attempts.back().number;
  if (const auto* output = std::get_if<Output>(&record.event)) intake.output += output->bytes;
  if (const auto* metrics = std::get_if<Metrics>(&record.event)) {
    for (const auto& [name, value] : metrics->values) {
      intake.curves[name].push_back({metrics->step, {value}, attempt, record.time});
    }
  }
  const auto* ended = std::get_if<Ended>(&record.event);
  if (ended != nullptr && ended->outcome != Outcome::kSucceeded) {
    intake.closing_note = fmt::format("attempt {} ended: {}", attempt, ended->reason);
  }
  apply_record(intake.job, record);
}

}  // namespace

Result<std::optional<Intake>> take_in(const Job& job, const Observation& seen, Time now) {
  DecodedRecords decoded = TRY(decode_records(seen.journal));
  const bool is_stuck = decoded.bytes == 0;
  const bool has_more = seen.journal.size() >= kLargestRecord;
  if (is_stuck && has_more) {
    decoded.records.push_back({now, Ended{.reason = "its journal is damaged"}});
  } else if (is_stuck && seen.presence != Presence::kAlive) {
    decoded.records.push_back({now, Ended{.reason = "its agent vanished"}});
  } else if (is_stuck) {
    return std::nullopt;
  }

  Intake intake{.job = job, .has_more = has_more};
  intake.job.attempts.back().journal_offset += decoded.bytes;
  for (const Record& record : decoded.records) {
    if (intake.job.is_live()) add_record(intake, record);
  }
  return intake;
}

}  // namespace tuppence
