// tuppence data ls

#include <fmt/chrono.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/tags.h"

namespace tuppence {
namespace {

Result<Reply> data_ls(const Arguments& arguments) {
  const auto store = TRY(open_dataset_store(arguments));
  const std::vector<Version> versions = TRY(list_versions(*store));
  const int latest = TRY(find_version(*store, "")).number;
  std::map<int, std::vector<std::string>> tags;
  for (const auto& [name, number] : TRY(list_tags(*store))) tags[number].push_back(name);

  Json json = Json::array();
  std::vector<std::vector<std::string>> rows{
      {"VERSION", "DIGEST", "TAGS", "CREATED (UTC)", "SAMPLES", "SIZE", "FROM"}};
  for (const Version& version : versions) {
    std::vector<std::string>& names = tags[version.number];
    json.push_back({{"version", version.number},
                    {"uri", pinned_uri(*store, version)},
                    {"tags", names},
                    {"is_latest", version.number == latest},
                    {"created", version.created},
                    {"samples", version.samples},
                    {"bytes", version.bytes},
                    {"change", version.change}});
    if (version.number == latest) names.emplace_back("latest");
    const std::time_t created = std::chrono::system_clock::to_time_t(version.created);
    rows.push_back({fmt::format("v{}", version.number), version.manifest.digest.short_hex(),
                    join(names, ", "), fmt::format("{:%F %R}", fmt::gmtime(created)),
                    std::to_string(version.samples), to_string(version.bytes), version.change});
  }
  return Reply{dump_json(json), format_table(rows)};
}

}  // namespace

Command data_ls_command() {
  return {"data ls", "List the versions of a dataset", {kDatasetParameter}, data_ls};
}

}  // namespace tuppence
