#include "provider/remote/chores.h"

#include <utility>

namespace tuppence {
namespace {

constexpr std::size_t kMostThreads = 64;

}  // namespace

std::shared_ptr<Chores::Chore> Chores::add(Work work) {
  auto chore = std::make_shared<Chore>(Chore{std::move(work)});
  const std::scoped_lock lock(mutex_);
  std::erase_if(chores_, [](const auto& other) { return other.expired(); });
  chores_.push_back(chore);
  return chore;
}

void Chores::wake(Chore& chore) {
  const std::scoped_lock lock(mutex_);
  chore.due = std::min(chore.due.value_or(Instant::max()), steady_time());
  hire_if_all_are_busy();
  changed_.notify_one();
}

void Chores::finish() {
  stop_.request_stop();
  std::unique_lock lock(mutex_);
  const std::vector<std::jthread> leaving = std::exchange(threads_, {});
  lock.unlock();
  changed_.notify_all();
}

void Chores::serve() {
  std::unique_lock lock(mutex_);
  while (const std::shared_ptr<Chore> chore = await_turn(lock)) {
    chore->due.reset();
    chore->is_running = true;
    ++busy_;
    hire_if_all_are_busy();
    changed_.notify_one();  // Another thread now has to watch the clock.
    lock.unlock();
    const std::optional<Duration> pause = chore->work();
    lock.lock();
    --busy_;
    chore->is_running = false;
    if (pause && !chore->due) chore->due = steady_time() + *pause;
  }
}

std::shared_ptr<Chores::Chore> Chores::await_turn(std::unique_lock<std::mutex>& lock) {
  while (!stop_.stop_requested()) {
    std::shared_ptr<Chore> first;
    for (const auto& known : chores_) {
      const auto chore = known.lock();
      if (!chore || chore->is_running || !chore->due) continue;
      if (!first || chore->due < first->due) first = chore;
    }
    if (!first) {
      changed_.wait(lock);
    } else if (const Instant due = *first->due; due > steady_time()) {
      first.reset();
      changed_.wait_until(lock, due);
    } else {
      return first;
    }
  }
  return nullptr;
}

void Chores::hire_if_all_are_busy() {
  if (busy_ == threads_.size() && busy_ < kMostThreads && !stop_.stop_requested()) {
    threads_.emplace_back([this] { serve(); });
  }
}

}  // namespace tuppence
