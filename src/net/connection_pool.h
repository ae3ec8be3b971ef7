// Keeps connections open between requests. It is safe from any thread.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <unistd.h>

#include "net/http_connection.h"

namespace tuppence {

class ConnectionPool {
 public:
  /// The one that was used last, or null. The server may have closed it since.
  std::unique_ptr<HttpConnection> take(const std::string& origin);

  /// Closes the connection if it cannot be used again.
  void give_back(const std::string& origin, std::unique_ptr<HttpConnection> connection);

 private:
  struct Idle {
    std::unique_ptr<HttpConnection> connection;
    Instant since;
  };

  std::mutex mutex_;
  std::map<std::string, std::deque<Idle>> idle_;
  pid_t owner_ = ::getpid();
};

}  // namespace tuppence
