#include "cli/data_commands.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "dataset/dataset_uri.h"

namespace tuppence {

Result<std::unique_ptr<Store>> open_dataset_store(const Arguments& arguments) {
  return open_store(TRY(DatasetUri::parse(arguments.text("URI"))).location);
}

Result<NamedVersion> find_named_version(const Arguments& arguments) {
  const DatasetUri uri = TRY(DatasetUri::parse_whole(arguments.text("URI")));
  auto store = TRY(open_store(uri.location));
  Version version = TRY(find_version(*store, uri.version));
  return NamedVersion{std::move(store), std::move(version)};
}

ReportProgress shown_on(ProgressBar& bar) {
  return [&bar](std::uint64_t done, std::uint64_t total) { bar.update(done, total); };
}

std::string fields_text(const DataFields& fields) {
  std::vector<std::string> parts;
  parts.reserve(fields.size());
  for (const DataField& field : fields) {
    parts.push_back(field.is_main_image()
                        ? field.name
                        : fmt::format("{} ({})", field.name, kFieldTypeNames.of(field.type)));
  }
  return join(parts, ", ");
}

std::string shrunk_text(const Manifest& manifest) {
  const bool is_exact = std::ranges::none_of(manifest.shards, [](const Shard& shard) {
    return shard.shrunk && shard.samples < shard.rows;
  });
  std::vector<std::string> parts;
  for (const auto& [max_side, quality, pictures] : manifest.shrunk()) {
    parts.push_back(fmt::format("{}{} shrunk to {} pixels at quality {}", is_exact ? "" : "up to ",
                                count_of(pictures, "picture"), max_side, quality));
  }
  return join(parts, ", ");
}

}  // namespace tuppence
