// An HTTP and HTTPS client for other computers. Calls block, and are safe from any thread.
// An error of the kind kFailed may pass if the request is repeated; any other will not.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/host.h"
#include "net/connection_pool.h"
#include "net/tls.h"
#include "net/url.h"

namespace tuppence {

struct WebRequest {
  std::string method = "GET";
  Url url;
  HttpHeaders headers;
  std::string_view body;
  bool may_use_proxy = true;
};

/// A response whose body is still to be read. It must not outlive its client.
class WebResponse {
 public:
  WebResponse(HttpResponse head, std::unique_ptr<HttpConnection> connection, ConnectionPool& pool,
              std::string origin, Patience patience);
  WebResponse(WebResponse&&) = default;
  ~WebResponse();

  [[nodiscard]] int status() const { return head_.status; }
  [[nodiscard]] const HttpHeaders& headers() const { return head_.headers; }

  /// Waits for some of the body. Gives 0 at its end, and fails if it is cut short.
  Result<std::size_t> read_some(std::span<char> buffer);

  /// After a failure, `text` has what did arrive.
  Result<> append_body_to(std::string& text);

 private:
  HttpResponse head_;
  std::unique_ptr<HttpConnection> connection_;
  ConnectionPool* pool_;
  std::string origin_;
  Patience patience_;
};

class WebClient {
 public:
  /// `environment` names the proxies. See TlsContext::load for `ca_bundle`.
  WebClient(Environment environment, std::optional<fs::path> ca_bundle)
      : environment_(std::move(environment)), ca_bundle_(std::move(ca_bundle)) {}

  static Result<std::unique_ptr<WebClient>> with_tls(Environment environment,
                                                     const TlsSettings& settings);

  /// Any status is a success here. If a kept connection turns out to be closed, the request is sent
  /// again on a new one, so the server may see it twice.
  Result<WebResponse> open(const WebRequest& request, const Patience& patience);

  /// As `open`, and reads the body too.
  Result<HttpResponse> fetch(const WebRequest& request, const Patience& patience);

  /// A new connection, for another protocol than HTTP. It may outlive this client.
  Result<std::unique_ptr<Stream>> open_stream(const Url& url, const Patience& patience);

 private:
  Result<WebResponse> send(const WebRequest& request, const std::optional<Url>& proxy,
                           const Patience& patience);
  Result<std::unique_ptr<Stream>> connect(const Url& url, const std::optional<Url>& proxy,
                                          const Patience& patience);
  Result<const TlsContext*> tls();

  Environment environment_;
  std::optional<fs::path> ca_bundle_;
  Resolver resolver_;
  std::mutex tls_mutex_;
  std::unique_ptr<TlsContext> tls_;  ///< Loaded at first need: a system's bundle is slow to parse.
  ConnectionPool pool_;
};

}  // namespace tuppence
