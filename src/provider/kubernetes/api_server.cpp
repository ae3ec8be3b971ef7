#include "provider/kubernetes/api_server.h"

#include "net/timestamps.h"
#include "provider/kubernetes/document.h"
#include "provider/kubernetes/options.h"

namespace tuppence::kubernetes {
namespace {

using namespace std::chrono_literals;

constexpr int kUnauthorized = 401;

/// While the server cannot be reached, the kubeconfig is read again this often: it may have moved.
constexpr Duration kRereadInterval = 30s;

Error refusal_in(const HttpResponse& response) {
  if (response.status == kUnauthorized) {
    return failure("the API server does not accept the credentials (Unauthorized)")
        .with_remedy("Renew the token or the certificate in the kubeconfig, until kubectl works.");
  }
  Error error{ErrorKind::kBadInput,
              text_at(parse_json(response.body).value_or(nullptr), {"message"})};
  if (error.message.empty()) {
    error.message = fmt::format("the API server answered with status {}", response.status);
  }
  if (response.status == 404) error.kind = ErrorKind::kNotFound;
  if (response.status == 409) error.kind = ErrorKind::kConflict;
  if (response.status == 429 || response.status >= 500) error.kind = ErrorKind::kFailed;
  return error;
}

/// The header is `299 - "TEXT"`.
std::string warning_in(const HttpResponse& response) {
  const std::string_view warning = header(response.headers, "warning");
  const auto quoted = warning.substr(std::min(warning.find('"'), warning.size()));
  return text_at(parse_json(quoted).value_or(nullptr), {});
}

}  // namespace

std::string ApiServer::jobs() const {
  return fmt::format("/apis/batch/v1/namespaces/{}/jobs", fleet_.option(kNamespaceOption));
}

std::string ApiServer::pods() const {
  return fmt::format("/api/v1/namespaces/{}/pods", fleet_.option(kNamespaceOption));
}

std::string ApiServer::events() const {
  return fmt::format("/api/v1/namespaces/{}/events", fleet_.option(kNamespaceOption));
}

Result<ApiAnswer> ApiServer::get(const std::string& target, const Patience& patience) {
  return call("GET", target, "", patience);
}

Result<ApiAnswer> ApiServer::post(const std::string& target, const Json& body,
                                  const Patience& patience) {
  return call("POST", target, dump_json(body), patience);
}

Result<> ApiServer::remove(const std::string& target, const Patience& patience) {
  const auto answer = call("DELETE", target, "", patience);
  if (!answer && answer.error().kind != ErrorKind::kNotFound) return answer.error();
  return {};
}

Result<std::unique_ptr<WebSocket>> ApiServer::open_socket(const std::string& target,
                                                          const char* protocol,
                                                          const Patience& patience) {
  std::unique_ptr<WebSocket> socket;
  const auto upgrade = [&](const SignIn& sign_in) -> Result<HttpResponse> {
    const Url url = sign_in.server.followed_by(target);
    HttpHeaders headers = sign_in.headers;
    headers["sec-websocket-protocol"] = protocol;
    auto stream = TRY(sign_in.web->open_stream(url, patience));
    auto opening = TRY(WebSocket::open(std::move(stream), url, headers, patience));
    socket = std::move(opening.socket);
    return opening.response;
  };
  const HttpResponse response = TRY(carry_out(upgrade, patience));
  if (!socket) return refusal_in(response);
  return socket;
}

Result<ApiAnswer> ApiServer::call(const char* method, const std::string& target,
                                  const std::string& body, const Patience& patience) {
  const auto fetch = [&](const SignIn& sign_in) {
    WebRequest request{method, sign_in.server.followed_by(target), sign_in.headers, body};
    request.headers["accept"] = request.headers["content-type"] = "application/json";
    return sign_in.web->fetch(request, patience);
  };
  const HttpResponse response = TRY(carry_out(fetch, patience));
  if (response.status / 100 != 2) return refusal_in(response);
  auto json = parse_json(response.body);
  if (!json) {
    return failure("the answer is not that of a Kubernetes API server")
        .with_remedy("Check the cluster's server in the kubeconfig.");
  }
  return ApiAnswer{*std::move(json),
                   parse_http_time(header(response.headers, "date")).value_or(wall_time()),
                   warning_in(response)};
}

Result<HttpResponse> ApiServer::carry_out(const Exchange& exchange, const Patience& patience) {
  const auto first = TRY(current_sign_in(nullptr, patience));
  auto response = exchange(*first);
  if (response && response->status == kUnauthorized) {
    return exchange(*TRY(current_sign_in(first.get(), patience)));
  }
  if (!response && steady_time() - first->made_at > kRereadInterval) {
    const std::scoped_lock lock(mutex_);
    sign_in_.reset();
  }
  return response;
}

Result<std::shared_ptr<const SignIn>> ApiServer::current_sign_in(const SignIn* spent,
                                                                 const Patience& patience) {
  const std::scoped_lock lock(mutex_);
  if (!sign_in_ || sign_in_.get() == spent ||
      wall_time() >= sign_in_->expiry.value_or(Time::max())) {
    sign_in_ = std::make_shared<const SignIn>(TRY(sign_in(fleet_, patience)));
  }
  return sign_in_;
}

}  // namespace tuppence::kubernetes
