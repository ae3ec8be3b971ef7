#include "agent/group/errands.h"

#include <utility>

#include <sys/eventfd.h>

namespace tuppence {

Errands::Errands() : done_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "an event") {}

void Errands::add(Work work, Then then) {
  queue_.push_back({std::move(work), std::move(then)});
  begin_next();
}

void Errands::serve() {
  eventfd_t count = 0;
  if (!under_way_.valid() || ::eventfd_read(descriptor(), &count) != 0) return;
  const Result<> outcome = under_way_.get();
  const Then then = std::move(queue_.front().then);
  queue_.pop_front();
  then(outcome);
  begin_next();
}

void Errands::abandon() {
  if (under_way_.valid()) ignore(under_way_.get());
  ignore(done_.read_some());
  queue_.clear();
}

void Errands::begin_next() {
  if (under_way_.valid() || queue_.empty()) return;
  under_way_ = std::async(std::launch::async, [this, work = std::move(queue_.front().work)] {
    Result<> outcome = work();
    ::eventfd_write(descriptor(), 1);
    return outcome;
  });
}

}  // namespace tuppence
