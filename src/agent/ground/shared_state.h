// What a setup may change beyond the job's folder, where other jobs and the user change things too.
#pragma once

#include <string>
#include <vector>

#include "base/digest.h"
#include "base/file.h"
#include "base/host.h"

namespace tuppence {

/// The programs and packages of the system, and of each Python environment that is on the PATH, is
/// known to conda or pyenv, or has one of the `named` paths in it.
struct Installed {
  Digest digest;

  /// The files by which editable installs point to their source.
  std::vector<fs::path> pointers;

  static Installed survey(const Environment& environment, const std::vector<fs::path>& named);
};

/// Remembers which setup ran last, since no survey sees all that another one may have undone. It
/// needs no locks, and machines may share its folder.
class LastSetup {
 public:
  LastSetup(fs::path folder, const Digest& key);

  /// Whether this one has finished on this machine since it booted, and no other has run since.
  [[nodiscard]] bool is_this() const;

  void begin() const;

  /// Says whether it ran alone.
  [[nodiscard]] bool end(bool succeeded) const;

 private:
  void forget_others() const;

  fs::path folder_;
  std::string key_;
  fs::path finished_;
  fs::path begun_;
};

}  // namespace tuppence
