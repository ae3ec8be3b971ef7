#include "net/connection_pool.h"

#include <utility>

namespace tuppence {
namespace {

/// S3 hangs up after about 20 s, and a NAT gateway forgets a connection without telling anyone.
constexpr Duration kLongestIdle = std::chrono::seconds(15);

}  // namespace

std::unique_ptr<HttpConnection> ConnectionPool::take(const std::string& origin) {
  const pid_t self = ::getpid();
  const std::scoped_lock lock(mutex_);
  // A forked child that used its parent's sockets would get some of its parent's answers.
  if (std::exchange(owner_, self) != self) idle_.clear();
  std::deque<Idle>& idle = idle_[origin];
  while (!idle.empty() && steady_time() - idle.front().since > kLongestIdle) idle.pop_front();
  if (idle.empty()) return nullptr;
  auto connection = std::move(idle.back().connection);
  idle.pop_back();
  return connection;
}

void ConnectionPool::give_back(const std::string& origin,
                               std::unique_ptr<HttpConnection> connection) {
  if (!connection->is_reusable()) return;
  const std::scoped_lock lock(mutex_);
  idle_[origin].push_back({std::move(connection), steady_time()});
}

}  // namespace tuppence
