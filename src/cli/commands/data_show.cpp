// tuppence data show

#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/dataset.h"
#include "dataset/tags.h"

namespace tuppence {
namespace {

Result<Reply> data_show(const Arguments& arguments) {
  const auto dataset = TRY(Dataset::open(arguments.text("URI")));
  const Manifest& manifest = dataset->manifest();
  std::vector<std::string> tags;
  for (const auto& [name, number] : TRY(list_tags(dataset->store()))) {
    if (number == dataset->version().number) tags.push_back(name);
  }
  Json json{{"uri", dataset->uri()},
            {"version", dataset->version().number},
            {"tags", tags},
            {"samples", dataset->size()},
            {"classes", manifest.classes},
            {"fields", manifest.fields},
            {"bytes", manifest.bytes()},
            {"shrunk", manifest.shrunk()},
            {"shards", manifest.shards.size()}};
  tags.insert(tags.begin(), fmt::format("v{}", dataset->version().number));
  std::vector<std::vector<std::string>> facts{
      {"URI", dataset->uri()},
      {"Version", join(tags, ", ")},
      {"From", dataset->version().change},
      {"Samples", std::to_string(dataset->size())},
      {"Size",
       to_string(Bytes{manifest.bytes()}) + " in " + count_of(manifest.shards.size(), "shard")},
      {"Fields", fields_text(manifest.fields)},
      {"Classes", manifest.classes.empty() ? "none"
                                           : fmt::format("{}: {}", manifest.classes.size(),
                                                         join(manifest.classes, ", "))},
  };
  if (!manifest.shrunk().empty()) facts.push_back({"Lossy", shrunk_text(manifest)});
  std::string text = format_table(facts);
  if (arguments.has("--counts")) {
    std::vector<std::uint64_t> counts(manifest.classes.size());
    for (const std::int32_t label : TRY(dataset->all_labels())) {
      if (label >= 0) ++counts.at(label);
    }
    std::vector<std::vector<std::string>> rows{{"LABEL", "SAMPLES", "CLASS"}};
    for (std::size_t i = 0; i < counts.size(); ++i) {
      rows.push_back({std::to_string(i), std::to_string(counts[i]), manifest.classes[i]});
    }
    json["counts"] = counts;
    text += "\n" + format_table(rows);
  }
  return Reply{dump_json(json), std::move(text)};
}

}  // namespace

Command data_show_command() {
  return {
      "data show",
      "Describe a dataset version",
      {kVersionParameter, {Parameter::Kind::kFlag, "--counts", "Count the samples of each class"}},
      data_show};
}

}  // namespace tuppence
