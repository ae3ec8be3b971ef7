// tuppence data show

#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "dataset/dataset.h"

namespace tuppence {
namespace {

Result<Reply> data_show(const Arguments& arguments) {
  const auto dataset = TRY(Dataset::open(arguments.text("URI")));
  const Manifest& manifest = dataset->manifest();
  return Reply{
      dump_json({{"uri", dataset->uri()},
                 {"version", dataset->version().number},
                 {"samples", dataset->size()},
                 {"classes", manifest.classes},
                 {"bytes", manifest.bytes()},
                 {"shards", manifest.shards.size()}}),
      format_table({
          {"URI", dataset->uri()},
          {"Version", fmt::format("v{}", dataset->version().number)},
          {"Samples", std::to_string(dataset->size())},
          {"Size",
           to_string(Bytes{manifest.bytes()}) + " in " + count_of(manifest.shards.size(), "shard")},
          {"Classes", fmt::format("{}: {}", manifest.classes.size(), join(manifest.classes, ", "))},
      })};
}

}  // namespace

Command data_show_command() {
  return {"data show",
          "Describe a dataset version",
          {{Parameter::Kind::kRequired, "URI", "The dataset, with or without @version"}},
          data_show};
}

}  // namespace tuppence
