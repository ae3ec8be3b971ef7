// The client's side of a WebSocket, with binary messages. Calls block, and must not overlap.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/http.h"
#include "net/stream.h"
#include "net/url.h"

namespace tuppence {

class WebSocket {
 public:
  struct Opening {
    HttpResponse response;
    std::unique_ptr<WebSocket> socket;  ///< Null if the response is a refusal.
  };

  /// `stream` is a new connection to the host of `url`.
  static Result<Opening> open(std::unique_ptr<Stream> stream, const Url& url,
                              const HttpHeaders& headers, const Patience& patience);

  virtual ~WebSocket() = default;

  /// In one frame, since some servers take each frame for a message.
  virtual Result<> send(std::string_view message, const Patience& patience) = 0;

  /// Gives nothing once the server has said goodbye. After a failure the socket is of no more use.
  virtual Result<std::optional<std::string>> receive(const Patience& patience) = 0;
};

}  // namespace tuppence
