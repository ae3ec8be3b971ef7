// What a setup left behind, and whether that can stand in for running it again.
#pragma once

#include <string>
#include <vector>

#include "agent/ground/tree_changes.h"

namespace tuppence {

/// What became of a path that the setup names beyond the job's folder.
struct Trace {
  enum class Kind : std::uint8_t {
    kRead,     ///< A file that it left alone, or nothing at all.
    kVisited,  ///< A folder that it left alone.
    kChanged,
  };

  Kind kind = Kind::kRead;
  std::string mark;  ///< As `mark_of` gave it afterwards.

  /// `is_last` says that no other setup has run since. Then a file that this one wrote need only be
  /// there, for the job itself may have added to it.
  [[nodiscard]] bool holds(std::string_view mark_now, bool is_last) const;
};

struct SetupResult {
  TreeChanges work;
  TreeChanges image;          ///< In a container: to its own files, which will be gone.
  std::vector<Trace> traces;  ///< In the order of SetupInputs::outside.

  /// `marks` are those of SetupInputs::outside.
  [[nodiscard]] bool holds(const std::vector<std::string>& marks, bool is_last) const;

  [[nodiscard]] Result<> write(const fs::path& entry) const;
  static Result<SetupResult> read(const fs::path& entry);
};

}  // namespace tuppence
