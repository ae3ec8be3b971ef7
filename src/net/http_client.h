// One HTTP/1.1 connection to a server on loopback. Calls block.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "net/http.h"
#include "net/loopback.h"

namespace tuppence {

/// Takes the body of a successful response, a piece at a time.
using BodySink = std::function<Result<>(std::string_view)>;

class HttpClient {
 public:
  static Result<std::unique_ptr<HttpClient>> connect(Port port);

  virtual ~HttpClient() = default;

  /// Any status is a success here. Without a sink, the body is in the response. After an error,
  /// the connection is of no more use.
  virtual Result<HttpResponse> send(const HttpRequest& request, const BodySink& sink) = 0;
};

}  // namespace tuppence
