#include "dataset/stage.h"

#include "base/tasks.h"

namespace tuppence {

Result<Staged> stage_dataset(const Dataset& dataset, const ReportProgress& on_progress) {
  if (!dataset.store().is_remote()) return Staged{};
  const auto is_full = [&] { return dataset.reader().uncached() > Bytes{}; };
  const std::vector<IndexRange> ranges = dataset.ranges_of(megabytes(4));
  TRY(make_ahead(
      ranges.size(), dataset.store().useful_threads() / 2,
      [&](std::size_t i) -> Result<std::uint64_t> {
        if (is_full()) return ranges[i].end;
        for (auto& sample : dataset.read(ranges[i])) TRY(std::move(sample));
        TRY(dataset.key(ranges[i].begin));
        TRY(dataset.key(ranges[i].end - 1));
        return ranges[i].end;
      },
      [&](std::uint64_t done) {
        on_progress(done, dataset.size());
        return Result<>();
      }));
  return Staged{dataset.reader().fetched(), !is_full()};
}

}  // namespace tuppence
