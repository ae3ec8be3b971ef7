// tuppence agent, which a provider starts on a node

#include "agent/agent.h"

#include "agent/ground/setup.h"
#include "base/folder.h"
#include "base/process.h"
#include "cli/commands.h"

namespace tuppence {

// Made by src/cli/CMakeLists.txt.
std::span<const EmbeddedFile> python_files();
std::string_view python_files_digest();

namespace {

Result<Reply> agent(const Arguments& arguments) {
  const AttemptFolder folder{resolve_path(arguments.text("FOLDER"))};
  const PythonPackage package{python_files_digest(), python_files()};
  Reply reply{.json = "{}"};
  if (arguments.has("--setup")) {
    reply.exit_status = TRY(run_setup(folder));
  } else if (arguments.has("--in-container")) {
    TRY(run_contained_agent(folder, package));
  } else if (arguments.has("--journal-is-open")) {
    TRY(run_agent(folder, File(kKeptDescriptor, "the journal"), package));
  } else {
    TRY(run_agent(folder, TRY(begin_journal(folder)), package));
  }
  return reply;
}

}  // namespace

Command agent_command() {
  using enum Parameter::Kind;
  return {"agent",
          "",
          {{kRequired, "FOLDER", "The attempt's folder"},
           {kFlag, "--journal-is-open", "Descriptor 3 is the journal, and holds its lock"},
           {kFlag, "--in-container", "An agent outside this container holds the journal's lock"},
           {kFlag, "--setup", "Only run the job's setup, or take its result from the cache"}},
          agent};
}

}  // namespace tuppence
