// Memory for batches. Fresh memory costs a page fault for every 4 KB, so buffers are used again,
// but only once their holder has let go: a batch that the user keeps is never overwritten.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/error.h"

namespace tuppence {

/// Safe from any thread. Make it with std::make_shared; buffers may outlive it.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  /// Buffers that come back when `most_idle` are waiting are freed.
  explicit BufferPool(std::size_t most_idle) : most_idle_(most_idle) {}

  /// Never waits: if every buffer is held, it makes another. The content is unspecified.
  Result<std::shared_ptr<std::byte>> take(std::size_t bytes);

  /// Someone else's memory, such as pinned memory, is taken before the pool's own. It must stay
  /// valid until it is recalled, or until no buffer is written or taken any more.
  void lend(std::span<std::byte> memory);

  /// That loan will not be taken again. A buffer over it keeps its content.
  void recall(const std::byte* memory);

 private:
  struct Free {
    void operator()(std::byte* memory) const { std::free(memory); }
  };

  struct Block {
    std::unique_ptr<std::byte, Free> memory;
    std::size_t bytes = 0;
  };

  struct Loan {
    std::shared_ptr<std::byte> memory;  ///< Frees nothing, but counts its holders.
    std::size_t bytes = 0;
  };

  std::shared_ptr<std::byte> take_loan(std::size_t bytes);
  Block take_idle();
  void give_back(Block block);

  std::size_t most_idle_;
  std::mutex mutex_;
  std::vector<Block> idle_;
  std::vector<Loan> loans_;
};

}  // namespace tuppence
