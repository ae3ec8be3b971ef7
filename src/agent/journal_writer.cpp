#include "agent/journal_writer.h"

#include "job/journal.h"
#include "job/notes.h"

namespace tuppence {

void JournalWriter::add(Event event) {
  if (const auto* output = std::get_if<Output>(&event))
    in_mid_line_ = !output->bytes.ends_with('\n');
  pending_ += encode_record({wall_time(), std::move(event)});
}

void JournalWriter::note(std::string_view text) { add(Output{note_line(text, in_mid_line_)}); }

Result<> JournalWriter::flush() { return file_.write(std::exchange(pending_, {})); }

}  // namespace tuppence
