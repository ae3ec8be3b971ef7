// tuppence data rm

#include "base/json.h"
#include "cli/commands.h"
#include "cli/data_commands.h"

namespace tuppence {
namespace {

Result<Reply> data_rm(const Arguments& arguments) {
  const auto [store, version] = TRY(find_named_version(arguments));
  TRY(remove_version(*store, version));
  return Reply{dump_json({{"version", version.number}}),
               fmt::format("Removed v{}. To free its space: tuppence data gc {}\n", version.number,
                           store->uri())};
}

}  // namespace

Command data_rm_command() {
  return {"data rm",
          "Remove an old version",
          {{Parameter::Kind::kRequired, "URI", "The dataset, with the @version"}},
          data_rm};
}

}  // namespace tuppence
