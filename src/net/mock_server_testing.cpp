#include "net/mock_server_testing.h"

#include <array>
#include <list>
#include <utility>

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/base_testing.h"
#include "base/text.h"
#include "net/http_connection.h"

namespace tuppence {
namespace {

bool receive_more(const File& socket, std::string& received) {
  const std::string more = socket.read_some().value_or("").value_or("");
  received += more;
  return !more.empty();
}

std::optional<HttpRequest> receive_request(const File& socket) {
  constexpr std::string_view kGap = "\r\n\r\n";
  std::string received;
  while (received.find(kGap) == std::string::npos) {
    if (!receive_more(socket, received)) return std::nullopt;
  }
  const std::string_view head = std::string_view(received).substr(0, received.find(kGap));
  const auto lines = split(head, '\n');
  const auto words = split(lines[0], ' ');
  HttpRequest request{std::string(words[0]), std::string(words[1])};
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const auto colon = line.find(':');
    request.headers[to_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  request.body = received.substr(head.size() + kGap.size());
  while (request.body.size() <
         parse_number<std::size_t>(header(request.headers, "content-length"))) {
    if (!receive_more(socket, request.body)) return std::nullopt;
  }
  return request;
}

}  // namespace

MockAnswer MockAnswer::whole(HttpResponse response) {
  response.headers.erase("transfer-encoding");
  response.headers.emplace("content-length", std::to_string(response.body.size()));
  std::string bytes = fmt::format("HTTP/1.1 {} -\r\n", response.status);
  for (const auto& [name, value] : response.headers)
    bytes += fmt::format("{}: {}\r\n", name, value);
  return {bytes + "\r\n" + response.body};
}

MockAnswer MockAnswer::half(const HttpResponse& response, Then then) {
  const std::string bytes = whole(response).bytes;
  return {bytes.substr(0, bytes.size() - response.body.size() / 2), then};
}

MockServer::MockServer(Handler handler)
    : handler_(std::move(handler)),
      listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "a socket") {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(listener_.descriptor(), generic, size) != 0 ||
      ::getsockname(listener_.descriptor(), generic, &size) != 0 ||
      ::listen(listener_.descriptor(), SOMAXCONN) != 0) {
    must<void>(os_error("listen on", kLoopback));
  }
  port_ = ntohs(address.sin_port);
  acceptor_ = std::jthread([this] { accept_all(); });
}

MockServer::~MockServer() { ::shutdown(listener_.descriptor(), SHUT_RDWR); }

Url MockServer::url() const { return must(Url::parse(address())); }

std::vector<HttpRequest> MockServer::take_requests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(requests_, {});
}

void MockServer::accept_all() {
  std::list<File> sockets;
  std::list<std::jthread> servers;
  const auto next = [&] {
    return ::accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
  };
  for (int descriptor = next(); descriptor >= 0; descriptor = next()) {
    ++connections_;
    servers.emplace_back(&MockServer::serve, this,
                         std::cref(sockets.emplace_back(descriptor, "a socket")));
  }
  for (const File& socket : sockets) ::shutdown(socket.descriptor(), SHUT_RDWR);
}

void MockServer::serve(const File& socket) {
  while (const auto request = receive_request(socket)) {
    std::unique_lock lock(mutex_);
    requests_.push_back(*request);
    const MockAnswer answer = handler_(*request);
    lock.unlock();
    ::send(socket.descriptor(), answer.bytes.data(), answer.bytes.size(), MSG_NOSIGNAL);
    if (answer.then == MockAnswer::Then::kHangUp) ::shutdown(socket.descriptor(), SHUT_RDWR);
    if (answer.then != MockAnswer::Then::kGoOn) return;
  }
}

HttpResponse forward(HttpRequest request, const Url& server) {
  const Patience patience{std::chrono::minutes(1)};
  const std::array addresses{*IpAddress::parse(kLoopback)};
  const auto connection = HttpConnection::over(must(connect_tcp(addresses, server.port, patience)));
  request.headers.erase("content-length");
  HttpResponse response = must(connection->begin(request, request.body, patience));
  std::string piece(1 << 16, '\0');
  while (const std::size_t count = must(connection->read_some(piece, patience))) {
    response.body.append(piece, 0, count);
  }
  return response;
}

}  // namespace tuppence
