// Tuppence's own remarks in a job's log.
#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace tuppence {

inline constexpr std::string_view kNotePrefix = "[tuppence] ";

/// `in_mid_line` says that the log so far ends in an unfinished line, such as a progress bar.
inline std::string note_line(std::string_view text, bool in_mid_line) {
  return fmt::format("{}{}{}\n", in_mid_line ? "\n" : "", kNotePrefix, text);
}

}  // namespace tuppence
