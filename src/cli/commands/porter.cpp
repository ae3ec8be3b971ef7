// tuppence porter, which the server starts on another machine

#include "node/porter.h"

#include "cli/commands.h"

namespace tuppence {
namespace {

Result<Reply> porter(const Arguments& /*arguments*/) {
  TRY(run_porter());
  return Reply{};
}

}  // namespace

Command porter_command() { return {"porter", "", {}, porter}; }

}  // namespace tuppence
