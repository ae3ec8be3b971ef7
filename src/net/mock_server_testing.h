// An HTTP server on loopback that answers as a test tells it to, badly if need be.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "net/http.h"
#include "net/url.h"

namespace tuppence {

struct MockAnswer {
  enum class Then : std::uint8_t { kGoOn, kHangUp, kFallSilent };

  std::string bytes;
  Then then = Then::kGoOn;

  static MockAnswer whole(HttpResponse response);

  /// With the first half of the body.
  static MockAnswer half(const HttpResponse& response, Then then);
};

class MockServer {
 public:
  /// Is called for one request at a time.
  using Handler = std::function<MockAnswer(const HttpRequest&)>;

  explicit MockServer(Handler handler);
  ~MockServer();

  [[nodiscard]] std::string address() const { return loopback_url(port_); }
  [[nodiscard]] Url url() const;
  [[nodiscard]] int connections() const { return connections_; }

  /// Those that have come since the last call.
  std::vector<HttpRequest> take_requests();

 private:
  void accept_all();
  void serve(const File& socket);

  Handler handler_;
  File listener_;
  Port port_ = 0;
  std::atomic<int> connections_ = 0;
  std::mutex mutex_;
  std::vector<HttpRequest> requests_;
  std::jthread acceptor_;
};

/// Passes a request on to a server on loopback, with its headers as they are.
HttpResponse forward(HttpRequest request, const Url& server);

}  // namespace tuppence
