// tuppence fetch

#include <fcntl.h>

#include "base/folder.h"
#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/connection.h"

namespace tuppence {
namespace {

/// A download that breaks off leaves whatever was there before.
Result<> fetch_file(Client& client, JobId id, Results which, const OutputView& output,
                    const fs::path& folder) {
  const fs::path name = percent_decode(output.url_path);
  if (!stays_inside(name))
    return failure("the output {} would land outside the folder", output.path);
  const fs::path target = folder / name;
  TRY(make_folder(target.parent_path()));
  const fs::path draft = target.parent_path() / (".draft-" + random_hex(16));
  const File file =
      TRY(File::open(draft, O_WRONLY | O_CREAT | O_EXCL, output.executable ? 0777 : 0666));
  auto fetched =
      client.download(id, which, output, [&](std::string_view bytes) { return file.write(bytes); })
          .and_then([&] { return move_path(draft, target); });
  if (!fetched) ignore(remove_tree(draft));
  return at(target.native(), std::move(fetched));
}

Result<Reply> fetch(const Arguments& arguments) {
  const JobId id = TRY(arguments.job_id());
  const fs::path folder = arguments.text("DIR");
  Client client = TRY(connect_to_server());
  const JobView job = TRY(client.job(id));
  const Results which = arguments.has("--checkpoint") ? Results::kCheckpoint : Results::kOutputs;
  const std::vector<OutputView> outputs = TRY(client.files(id, which));
  if (outputs.empty() && which == Results::kCheckpoint)
    return conflict("job {} has no checkpoint", to_string(id));
  if (outputs.empty() && !is_final(job.state)) {
    return conflict("job {} has no outputs yet", to_string(id))
        .with_remedy("They are kept when it ends. Wait for that with: tuppence wait {}",
                     to_string(id));
  }

  TRY(make_folder(folder));
  Bytes total;
  std::vector<std::string> paths;
  for (const OutputView& output : outputs) {
    TRY(fetch_file(client, id, which, output, folder));
    total += output.bytes;
    paths.push_back(output.path);
  }
  return Reply{dump_json({{"id", id}, {"folder", resolve_path(folder).native()}, {"files", paths}}),
               fmt::format("Fetched {} ({}) into {}\n", count_of(paths.size(), "file"),
                           to_string(total), folder.native())};
}

}  // namespace

Command fetch_command() {
  return {
      "fetch",
      "Copy a job's outputs into a folder",
      {kJobIdParameter,
       {Parameter::Kind::kRequired, "DIR", "The folder; it is made if need be"},
       {Parameter::Kind::kFlag, "--checkpoint", "Its newest checkpoint, in place of its outputs"}},
      fetch};
}

}  // namespace tuppence
