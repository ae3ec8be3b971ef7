// Where Slurm's commands run: on this machine, or on a login node over SSH.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "provider/ssh/ssh_login.h"

namespace tuppence {

class SubmitHost {
 public:
  explicit SubmitHost(const Fleet& fleet);

  [[nodiscard]] bool is_this_machine() const { return !login_; }

  /// Runs a script, and gives its output. Its failure has Slurm's own words, and is kFailed if it
  /// may pass and kBadInput if Slurm has refused.
  [[nodiscard]] Result<std::string> run(const std::string& script, const Patience& patience) const;

  /// As OpenShell of remote/site.h wants it.
  [[nodiscard]] Result<std::unique_ptr<Stream>> open_shell(const std::string& script) const;

 private:
  std::optional<SshLogin> login_;
  Environment environment_;
};

/// The error for what a command of Slurm wrote as it failed.
Error slurm_error(std::string_view complaint);

}  // namespace tuppence
