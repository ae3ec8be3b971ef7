// What the server keeps on disk for one job, beside the database.
#pragma once

#include <map>
#include <string>

#include "base/file.h"
#include "base/host.h"

namespace tuppence {

struct JobFolder {
  fs::path path;

  /// The submitter's variables may hold secrets, so they stay out of the database, in a file that
  /// only the owner can read and that is removed when the job is over.
  [[nodiscard]] Result<> write_inherited(const Environment& inherited) const;
  [[nodiscard]] Result<Environment> read_inherited() const;
  [[nodiscard]] Result<> forget_inherited() const;

  /// Where each output is, by its path in the job. Of several attempts' copies, the last counts.
  [[nodiscard]] Result<std::map<std::string, fs::path>> outputs() const;
  [[nodiscard]] Result<fs::path> output(const std::string& name) const;
};

}  // namespace tuppence
