// Takes a source's items through loading and checking, on many threads and in their own order.
#pragma once

#include <deque>
#include <functional>

#include "dataset/sources/source.h"

namespace tuppence {

using TakeSample = std::function<Result<>(const SourceItem&, const Result<CheckedSample>&)>;

/// Gives `take` the items of `first`, and then the rest of the source. It runs on this thread.
Result<> check_items(std::deque<SourceItem> first, Source& source, int threads,
                     const std::optional<Shrinking>& shrinking, const TakeSample& take);

}  // namespace tuppence
