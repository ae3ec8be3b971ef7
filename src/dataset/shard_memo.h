// Remembers what has been read for each shard, within a limit on memory, so that a dataset of any
// size needs no more than that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/units.h"

namespace tuppence {

/// Safe from any thread. `T::bytes()` says how much memory one takes.
template <class T>
class ShardMemo {
 public:
  ShardMemo(std::size_t shards, Bytes limit) : slots_(shards), limit_(limit) {}

  /// Threads that want the same shard share one call of `load`. A failure is not remembered.
  template <class Load>
  Result<std::shared_ptr<const T>> get(std::size_t shard, const Load& load) {
    Slot& slot = slots_[shard];
    if (auto known = use(slot)) return known;
    const std::scoped_lock loading(slot.loading);
    if (auto known = use(slot)) return known;
    auto loaded = std::make_shared<const T>(TRY(load()));

    const std::scoped_lock lock(mutex_);
    if (held_ > limit_) forget_older_half();
    held_.count += loaded->bytes();
    return slot.value = std::move(loaded);
  }

 private:
  struct Slot {
    std::mutex loading;
    std::shared_ptr<const T> value;
    std::uint64_t used_at = 0;
  };

  std::shared_ptr<const T> use(Slot& slot) {
    const std::scoped_lock lock(mutex_);
    slot.used_at = ++uses_;
    return slot.value;
  }

  void forget_older_half() {
    std::vector<Slot*> held;
    for (Slot& slot : slots_) {
      if (slot.value) held.push_back(&slot);
    }
    std::ranges::sort(held, {}, &Slot::used_at);
    held.resize((held.size() + 1) / 2);
    for (Slot* slot : held) {
      held_.count -= slot->value->bytes();
      slot->value.reset();
    }
  }

  std::mutex mutex_;
  std::vector<Slot> slots_;
  Bytes limit_;
  Bytes held_;
  std::uint64_t uses_ = 0;
};

}  // namespace tuppence
