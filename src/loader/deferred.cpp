#include "loader/deferred.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/random.h"
#include "loader/finish/finisher.h"

namespace tuppence {

Result<Batch> finish_deferred(Workshop& workshop, const Batch& given, const Mapped& mapped) {
  // The threads are started for each batch, and more of them would only wait for the memory.
  constexpr int kMostThreads = 4;
  const Finish& finish = workshop.options.views.at(mapped.view).deferred;
  const std::size_t bytes = finish.layout.bytes_of(mapped.size);
  const auto out = TRY(workshop.memory[mapped.view].finished->take(bytes * mapped.samples));

  std::vector<std::uint64_t> seeds = given.sample_seeds;
  for (Random more{given.seed, 1}; seeds.size() < mapped.samples;) seeds.push_back(more.next());
  const Rendered rendered{mapped.levels, mapped.size, {seeds.data(), mapped.samples}, given.seed};
  const int threads = std::min(workshop.options.threads, kMostThreads);
  parallel_for(mapped.samples, threads, [&](std::size_t place) {
    Stopwatch stopwatch;
    Finisher().write(finish, rendered, place, out.get() + place * bytes);
    workshop.meter.add({.augment = stopwatch.lap()});
  });

  Batch batch{.views = {{mapped.size, finish.layout, out}}};
  if (finish.find<Mixing>() != nullptr) batch.own_share = rendered.mix_for(finish).own_share;
  return batch;
}

}  // namespace tuppence
