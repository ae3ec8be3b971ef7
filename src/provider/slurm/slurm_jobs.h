// One fleet's jobs in Slurm: the scripts that submit, list and cancel them on the submit host.
//
// A job is named "tuppence-OWNER-JOB-ATTEMPT", and its output is ROOT/slurm/NAME.out. That file is
// made before the job is submitted and stays until it is released, long after Slurm has forgotten
// the job. So it is also what keeps an attempt from being submitted twice.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "provider/remote/cluster.h"

namespace tuppence {

class SlurmJobs {
 public:
  /// A relative `root` is in the user's home.
  SlurmJobs(std::string owner, const fs::path& root);

  [[nodiscard]] std::string submission(AttemptId attempt, std::vector<std::string> sbatch,
                                       const std::string& batch_script) const;

  /// It calls the controller once.
  [[nodiscard]] std::string query() const;
  [[nodiscard]] std::map<AttemptId, Grant> parse(std::string_view answer) const;

  [[nodiscard]] std::string cancellation(AttemptId attempt) const;
  [[nodiscard]] std::string removal(AttemptId attempt) const;

 private:
  [[nodiscard]] std::string name_of(AttemptId attempt) const;
  [[nodiscard]] std::optional<AttemptId> attempt_of(std::string_view name) const;

  std::string owner_;
  std::string folder_;  ///< Quoted for the shell.
};

/// "n[08-10],gpu1" is n08, n09, n10 and gpu1.
std::vector<std::string> expand_host_list(std::string_view list);

}  // namespace tuppence
