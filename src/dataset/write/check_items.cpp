#include "dataset/write/check_items.h"

#include <future>
#include <utility>

#include "base/tasks.h"

namespace tuppence {
namespace {

constexpr int kRemoteLoaders = 64;

struct Chunk {
  std::vector<SourceItem> items;
  std::vector<Result<Sample>> loaded;
  std::vector<Result<CheckedSample>> checked;
};

Result<Chunk> load_chunk(std::deque<SourceItem>& first, Source& source, int threads) {
  const std::size_t most_items = std::size_t{256} * std::min(threads, 8);
  const Bytes most_bytes = megabytes(std::uint64_t{16} * std::max(threads, 4));
  Chunk chunk;
  for (Bytes bytes; chunk.items.size() < most_items && bytes < most_bytes; first.pop_front()) {
    if (first.empty()) {
      auto item = TRY(source.next());
      if (!item) break;
      first.push_back(*std::move(item));
    }
    bytes += chunk.items.emplace_back(std::move(first.front())).size;
  }

  chunk.loaded.resize(chunk.items.size());
  const int loaders = source.loads_remotely() ? kRemoteLoaders : threads;
  TRY(try_parallel_for(chunk.items.size(), loaders, [&](std::size_t i) -> Result<> {
    const Result<Sample>& sample = chunk.loaded[i] = chunk.items[i].load();
    if (!sample && sample.error().kind == ErrorKind::kFailed) return sample.error();
    return {};
  }));
  return chunk;
}

Chunk check_chunk(Chunk chunk, int threads, const std::optional<Shrinking>& shrinking) {
  chunk.checked.resize(chunk.items.size());
  parallel_for(chunk.items.size(), threads, [&](std::size_t i) {
    chunk.checked[i] = std::move(chunk.loaded[i]).and_then([&](Sample sample) {
      return check_sample(std::move(sample), shrinking);
    });
  });
  return chunk;
}

}  // namespace

/// While one chunk is being taken, the next is being checked and the one after that loaded.
Result<> check_items(std::deque<SourceItem> first, Source& source, int threads,
                     const std::optional<Shrinking>& shrinking, const TakeSample& take) {
  const auto start_loading = [&] {
    return std::async(std::launch::async, [&] { return load_chunk(first, source, threads); });
  };
  Chunk checked;
  for (auto loading = start_loading(); loading.valid();) {
    Chunk loaded = TRY(loading.get());
    if (!loaded.items.empty()) loading = start_loading();
    auto checking =
        std::async(std::launch::async, check_chunk, std::move(loaded), threads, shrinking);
    for (std::size_t i = 0; i < checked.items.size(); ++i) {
      TRY(take(checked.items[i], checked.checked[i]));
    }
    checked = checking.get();
  }
  return {};
}

}  // namespace tuppence
