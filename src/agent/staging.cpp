#include "agent/staging.h"

#include <fcntl.h>

#include "base/folder.h"
#include "base/json.h"

namespace tuppence {
namespace {

std::string reason_in(const fs::path& reply, int exit_code) {
  const auto message = read_file(reply).and_then(parse_json).and_then([](const Json& json) {
    return json_as<std::string>(json.flatten().value("/error/message", Json()));
  });
  return message.value_or(fmt::format("its export exited with status {}", exit_code));
}

}  // namespace

Result<std::optional<Ended>> stage_datasets(const JobSpec& spec, const AttemptFolder& folder,
                                            const Environment& environment, Role& role) {
  for (const auto& [name, uri] : spec.data) {
    if (!spec.staged.contains(name)) continue;
    role.journal().note(fmt::format("staging the dataset {} as a folder", name));
    TRY(make_folder(folder.data()));
    const fs::path reply = folder.data() / (name + ".json");
    const File output = TRY(File::open(reply, O_WRONLY | O_CREAT));
    const Launch launch{.program = kThisExecutable,
                        .arguments = {"tuppence", "--json", "data", "export", uri,
                                      folder.data() / name, "--format", "folder"},
                        .environment = environment,
                        .folder = folder.work(),
                        .output = &output};
    const ScriptEnd end = TRY(Supervisor(role, nullptr).run(launch));
    if (end.stop) return end.stop->ending();
    if (end.exit_code != 0) {
      return Ended{Outcome::kFailed, std::nullopt,
                   fmt::format("cannot stage the dataset {}: {}", name,
                               reason_in(reply, end.exit_code.value_or(0)))};
    }
  }
  return std::nullopt;
}

}  // namespace tuppence
