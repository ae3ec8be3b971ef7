#include "net/web_client.h"

#include <algorithm>

#include "base/text.h"
#include "base/version.h"
#include "net/base64.h"
#include "net/proxy_choice.h"

namespace tuppence {
namespace {

void add_proxy_login(const Url& proxy, HttpHeaders& headers) {
  if (!proxy.login.empty()) headers["proxy-authorization"] = "Basic " + to_base64(proxy.login);
}

HttpRequest head_of(const WebRequest& request, const std::optional<Url>& proxy) {
  const Url& url = request.url;
  HttpRequest head{request.method, url.target, request.headers};
  if (!head.target.starts_with('/')) head.target.insert(0, "/");
  head.headers["host"] = url.authority();
  head.headers["user-agent"] = fmt::format("tuppence/{}", version());
  if (proxy && !url.is_secure) {
    head.target.insert(0, url.origin());
    add_proxy_login(*proxy, head.headers);
  }
  return head;
}

Result<std::unique_ptr<Stream>> tunnel_to(const Url& url, const Url& proxy,
                                          std::unique_ptr<Stream> stream,
                                          const Patience& patience) {
  HttpRequest head{"CONNECT", url.host_and_port(), {{"host", url.host_and_port()}}};
  add_proxy_login(proxy, head.headers);
  const auto connection = HttpConnection::over(std::move(stream));
  const int status = TRY(connection->begin(head, {}, patience)).status;
  if (status / 100 == 2) return connection->take_stream();
  return Error{status >= 500 ? ErrorKind::kFailed : ErrorKind::kBadInput,
               fmt::format("the proxy answered with status {}", status),
               "Check https_proxy, with its user name and password, and no_proxy."};
}

std::string cannot_reach(const Url& url, const std::optional<Url>& proxy) {
  return fmt::format("cannot reach {}{}", url.origin(), proxy ? " through " + proxy->origin() : "");
}

}  // namespace

WebResponse::WebResponse(HttpResponse head, std::unique_ptr<HttpConnection> connection,
                         ConnectionPool& pool, std::string origin, Patience patience)
    : head_(std::move(head)),
      connection_(std::move(connection)),
      pool_(&pool),
      origin_(std::move(origin)),
      patience_(std::move(patience)) {}

WebResponse::~WebResponse() {
  if (connection_) pool_->give_back(origin_, std::move(connection_));
}

Result<std::size_t> WebResponse::read_some(std::span<char> buffer) {
  return at(origin_, connection_->read_some(buffer, patience_));
}

Result<> WebResponse::append_body_to(std::string& text) {
  constexpr std::size_t kLeastRoom = 4096;
  constexpr std::size_t kMostRoomOnTrust = 1 << 30;
  const auto stated = parse_number<std::size_t>(header(headers(), "content-length")).value_or(0);
  std::size_t size = text.size();
  text.resize(size + std::min(stated, kMostRoomOnTrust) + 1);  // With room to find the end in.
  while (true) {
    if (size == text.size()) text.resize(2 * size + kLeastRoom);
    const auto count = read_some(std::span(text).subspan(size));
    size += count.value_or(0);
    if (count.value_or(0) > 0) continue;
    text.resize(size);
    return count ? Result<>() : count.error();
  }
}

Result<std::unique_ptr<WebClient>> WebClient::with_tls(Environment environment,
                                                       const TlsSettings& settings) {
  auto client = std::make_unique<WebClient>(std::move(environment), std::nullopt);
  client->tls_ = TRY(TlsContext::make(settings));
  return client;
}

Result<WebResponse> WebClient::open(const WebRequest& request, const Patience& patience) {
  std::optional<Url> proxy;
  if (request.may_use_proxy) proxy = TRY(choose_proxy(request.url, environment_));
  auto response = send(request, proxy, patience);
  if (response) return response;
  return response.error().at(cannot_reach(request.url, proxy));
}

Result<HttpResponse> WebClient::fetch(const WebRequest& request, const Patience& patience) {
  WebResponse response = TRY(open(request, patience));
  HttpResponse whole{response.status(), response.headers()};
  TRY(response.append_body_to(whole.body));
  return whole;
}

Result<std::unique_ptr<Stream>> WebClient::open_stream(const Url& url, const Patience& patience) {
  const std::optional<Url> proxy =
      url.is_secure ? TRY(choose_proxy(url, environment_)) : std::nullopt;
  return at(cannot_reach(url, proxy), connect(url, proxy, patience));
}

Result<WebResponse> WebClient::send(const WebRequest& request, const std::optional<Url>& proxy,
                                    const Patience& patience) {
  const HttpRequest head = head_of(request, proxy);
  const std::string origin = request.url.origin();
  const auto send_on = [&](std::unique_ptr<HttpConnection> connection) -> Result<WebResponse> {
    HttpResponse response = TRY(connection->begin(head, request.body, patience));
    return WebResponse(std::move(response), std::move(connection), pool_, origin, patience);
  };
  if (auto kept = pool_.take(origin)) {
    const Instant began = steady_time();
    auto response = send_on(std::move(kept));
    if (response || !patience.check(began)) return response;
  }
  return send_on(HttpConnection::over(TRY(connect(request.url, proxy, patience))));
}

Result<std::unique_ptr<Stream>> WebClient::connect(const Url& url, const std::optional<Url>& proxy,
                                                   const Patience& patience) {
  const Url& peer = proxy ? *proxy : url;
  auto stream = TRY(connect_tcp(TRY(resolver_.resolve(peer.host, patience)), peer.port, patience));
  if (url.is_secure) {
    if (proxy) stream = TRY(tunnel_to(url, *proxy, std::move(stream), patience));
    stream = TRY(TRY(tls())->secure(std::move(stream), url.host, patience));
  }
  return stream;
}

Result<const TlsContext*> WebClient::tls() {
  const std::scoped_lock lock(tls_mutex_);
  if (!tls_) tls_ = TRY(TlsContext::load(ca_bundle_));
  return tls_.get();
}

}  // namespace tuppence
