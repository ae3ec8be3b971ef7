#include "provider/slurm/submit_host.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tuppence {
namespace {

constexpr int kSshFailed = 255;

/// Many sites put Slurm on the PATH only in a login shell, which is slow to start.
constexpr const char* kShellWithSlurm =
    "command -v sbatch >/dev/null && exec sh -s; exec bash --login -s";

/// The user's settings must not change what the commands select, or how they print it.
constexpr std::string_view kFrame = R"sh((
unset SLURM_TIME_FORMAT SBATCH_ARRAY_INX SBATCH_WAIT \
  $(env | sed -nE 's/^((SQUEUE|SINFO|SCANCEL)_[A-Z_]*)=.*/\1/p')
{}
) </dev/null || exit 1
)sh";

/// A limit on submitted jobs passes too, as the user's other jobs end.
bool may_pass(std::string_view complaint) {
  constexpr std::array kSigns{"Unable to contact", "timed out",  "temporarily",
                              "Zero Bytes",        "in standby", "MaxSubmit"};
  return std::ranges::any_of(
      kSigns, [&](const char* sign) { return complaint.find(sign) != std::string_view::npos; });
}

}  // namespace

SubmitHost::SubmitHost(const Fleet& fleet) : environment_(fleet.environment) {
  if (const std::string host = fleet.option("--ssh"); !host.empty()) login_.emplace(fleet, host);
}

Result<std::string> SubmitHost::run(const std::string& script, const Patience& patience) const {
  const Program shell =
      login_ ? login_->program(kShellWithSlurm) : Program{{"sh", "-s"}, environment_};
  Finished finished = TRY(run_to_end(shell, fmt::format(kFrame, script), patience));
  if (finished.exit_code == 0) return std::move(finished.output);
  if (finished.exit_code != kSshFailed || !login_) return slurm_error(finished.errors);
  // Whatever keeps us out, it is no reason to fail a job.
  Error error = login_->explain(finished.errors);
  error.kind = ErrorKind::kFailed;
  return error;
}

Result<std::unique_ptr<Stream>> SubmitHost::open_shell(const std::string& script) const {
  return login_ ? login_->open_shell(script) : talk_to({{"sh", "-c", script}, environment_});
}

Error slurm_error(std::string_view complaint) {
  const std::string words = join(split(trim(complaint), '\n'), "; ");
  if (words.empty()) return failure("a command of Slurm failed without a word");
  return may_pass(complaint) ? failure("{}", words) : bad_input("{}", words);
}

}  // namespace tuppence
