// tuppence data stage

#include "base/json.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/stage.h"

namespace tuppence {
namespace {

Result<Reply> data_stage(const Arguments& arguments) {
  const auto dataset = TRY(Dataset::open(arguments.text("URI")));
  ProgressBar bar("Staging");
  const auto [fetched, is_complete] = TRY(stage_dataset(*dataset, shown_on(bar)));
  std::string text = "It is on this machine already, and needs no cache.\n";
  if (dataset->store().is_remote()) {
    text = fmt::format("Fetched {}. {}\n", to_string(fetched),
                       is_complete ? "All of it is in the cache."
                                   : fmt::format("The cache has no room for all {}: see "
                                                 "TUPPENCE_CACHE_SIZE and TUPPENCE_CACHE_DIR.",
                                                 to_string(dataset->version().bytes)));
  }
  return Reply{
      dump_json(
          {{"uri", dataset->uri()}, {"fetched_bytes", fetched}, {"is_complete", is_complete}}),
      std::move(text)};
}

}  // namespace

Command data_stage_command() {
  return {"data stage",
          "Fetch a version into the disk cache of this machine",
          {kVersionParameter},
          data_stage};
}

}  // namespace tuppence
