#include "dataset/export/export.h"

#include <utility>

#include "base/folder.h"
#include "base/tasks.h"
#include "dataset/export/exporter.h"

namespace tuppence {
namespace {

Result<bool> is_unused(const Store& store) {
  if (store.is_remote()) return TRY(store.list("")).empty();
  return !path_exists(store.uri()) ||
         (is_folder(store.uri()) && TRY(list_folder(store.uri())).empty());
}

Result<std::vector<ExportedSample>> read_range(const Dataset& dataset, IndexRange range) {
  std::vector<ExportedSample> samples;
  for (auto& stored : dataset.read(range)) {
    if (!stored && dataset.store().is_remote()) return stored.error();
    std::string key = TRY(dataset.key(range.begin + samples.size()));
    StoredSample sample = TRY(at(key, std::move(stored)));
    samples.push_back({std::move(key), std::move(sample)});
  }
  return samples;
}

}  // namespace

Result<std::vector<std::string>> export_dataset(const Dataset& dataset,
                                                std::string_view destination, ExportFormat format,
                                                const ReportProgress& on_progress) {
  const auto store = TRY(open_store(destination));
  if (!TRY(is_unused(*store))) {
    return bad_input("{} is not an empty folder", destination)
        .with_remedy("Give a new one, so that nothing is overwritten or mixed in.");
  }
  const auto open = format == ExportFormat::kFolder ? folder_exporter : webdataset_exporter;
  const auto exporter = open(dataset.manifest(), *store);
  const std::vector<IndexRange> ranges = dataset.ranges_of(megabytes(8));
  std::uint64_t done = 0;
  TRY(make_ahead(
      ranges.size(), dataset.store().useful_threads() / 4,
      [&](std::size_t i) { return read_range(dataset, ranges[i]); },
      [&](const std::vector<ExportedSample>& samples) {
        on_progress(done += samples.size(), dataset.size());
        return exporter->add(samples);
      }));
  return exporter->finish();
}

}  // namespace tuppence
