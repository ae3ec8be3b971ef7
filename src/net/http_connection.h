// The client's side of HTTP/1.1 on a Stream, one request at a time. The caller pulls the body, so
// that it goes from the socket straight to where it is wanted.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "net/http.h"
#include "net/stream.h"

namespace tuppence {

class HttpConnection {
 public:
  static std::unique_ptr<HttpConnection> over(std::unique_ptr<Stream> stream);

  virtual ~HttpConnection() = default;

  /// Sends `head` and `body`, and waits for the status and the headers of the response.
  virtual Result<HttpResponse> begin(const HttpRequest& head, std::string_view body,
                                     const Patience& patience) = 0;

  /// Waits for some of the body. Gives 0 at its end, and fails if it is cut short.
  virtual Result<std::size_t> read_some(std::span<char> buffer, const Patience& patience) = 0;

  /// Whether the body has been read to its end, and the server will take another request.
  [[nodiscard]] virtual bool is_reusable() const = 0;

  /// For the tunnel that a CONNECT has opened. This connection is of no more use.
  virtual std::unique_ptr<Stream> take_stream() = 0;
};

}  // namespace tuppence
