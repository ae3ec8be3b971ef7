#include "loader/buffer_pool.h"

#include <utility>

#include "base/units.h"

namespace tuppence {

Result<std::shared_ptr<std::byte>> BufferPool::take(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  Block block = take_idle();
  if (block.bytes < bytes) {
    block.bytes = (bytes / kCacheLine + 1) * kCacheLine;
    block.memory.reset(static_cast<std::byte*>(std::aligned_alloc(kCacheLine, block.bytes)));
    if (!block.memory) return failure("no memory for a batch of {}", to_string(Bytes{bytes}));
  }
  return std::shared_ptr<std::byte>(
      block.memory.release(), [owner = weak_from_this(), size = block.bytes](std::byte* memory) {
        Block returned{std::unique_ptr<std::byte, Free>(memory), size};
        if (const auto pool = owner.lock()) pool->give_back(std::move(returned));
      });
}

BufferPool::Block BufferPool::take_idle() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return {};
  Block block = std::move(idle_.back());
  idle_.pop_back();
  return block;
}

void BufferPool::give_back(Block block) {
  const std::scoped_lock lock(mutex_);
  if (idle_.size() < most_idle_) idle_.push_back(std::move(block));
}

}  // namespace tuppence
