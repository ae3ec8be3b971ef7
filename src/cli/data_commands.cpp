#include "cli/data_commands.h"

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

}  // namespace tuppence
