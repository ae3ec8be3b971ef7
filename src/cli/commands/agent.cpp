// tuppence agent, which a provider starts on a node

#include "agent/agent.h"

#include "base/process.h"
#include "cli/commands.h"

namespace tuppence {
namespace {

Result<Reply> agent(const Arguments& arguments) {
  TRY(run_agent(arguments.text("FOLDER"), File(kKeptDescriptor, "the journal")));
  return Reply{.json = "{}"};
}

}  // namespace

Command agent_command() {
  return {"agent", "", {{Parameter::Kind::kRequired, "FOLDER", "The attempt's folder"}}, agent};
}

}  // namespace tuppence
