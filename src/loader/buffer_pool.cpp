#include "loader/buffer_pool.h"

#include <utility>

#include "base/units.h"

namespace tuppence {

Result<std::shared_ptr<std::byte>> BufferPool::take(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  Block block = take_idle();
  // An idle block is freed then, since loans are taking its place.
  if (auto loan = take_loan(bytes)) return loan;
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

void BufferPool::lend(std::span<std::byte> memory) {
  const std::scoped_lock lock(mutex_);
  loans_.push_back({{memory.data(), [](std::byte* /*memory*/) {}}, memory.size()});
}

void BufferPool::recall(const std::byte* memory) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(loans_, [&](const Loan& loan) { return loan.memory.get() == memory; });
}

std::shared_ptr<std::byte> BufferPool::take_loan(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  for (const Loan& loan : loans_) {
    if (loan.bytes >= bytes && loan.memory.use_count() == 1) return loan.memory;
  }
  return nullptr;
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
