// The agent's end of the journal.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/file.h"
#include "job/records.h"

namespace tuppence {

class JournalWriter {
 public:
  explicit JournalWriter(File file) : file_(std::move(file)) {}

  /// Stamps the event with the time. It reaches the file at the next flush.
  void add(Event event);

  /// Adds a remark of our own to the job's log.
  void note(std::string_view text);

  Result<> flush();

 private:
  File file_;
  std::string pending_;
  bool in_mid_line_ = false;
};

}  // namespace tuppence
