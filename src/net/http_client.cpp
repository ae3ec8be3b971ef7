#include "net/http_client.h"

#include <limits>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include "net/beast_headers.h"

namespace tuppence {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

constexpr std::size_t kPieceBytes = 1 << 16;

class BeastClient final : public HttpClient {
 public:
  Result<> open(Port port) {
    host_ = fmt::format("{}:{}", kLoopback, port);
    beast::error_code error;
    socket_.connect({asio::ip::address_v4::loopback(), port}, error);
    if (!error) socket_.set_option(asio::ip::tcp::no_delay(true), error);
    buffer_.reserve(kPieceBytes);  // Beast reads no more at once than there is room for.
    return check(error);
  }

  Result<HttpResponse> send(const HttpRequest& request, const BodySink& sink) override {
    TRY(write(request));
    beast::error_code error;
    http::response_parser<http::buffer_body> parser;
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    http::read_header(socket_, buffer_, parser, error);
    TRY(check(error));
    HttpResponse response{static_cast<int>(parser.get().result_int()), headers_of(parser.get())};

    std::string piece(kPieceBytes, '\0');
    while (!parser.is_done()) {
      parser.get().body() = {piece.data(), piece.size(), true};
      http::read(socket_, buffer_, parser, error);
      if (error != http::error::need_buffer) TRY(check(error));
      const std::string_view got(piece.data(), piece.size() - parser.get().body().size);
      if (sink && response.status / 100 == 2) {
        TRY(sink(got));
      } else {
        response.body += got;
      }
    }
    return response;
  }

 private:
  Result<> write(const HttpRequest& request) {
    http::request<http::span_body<const char>> message;
    message.method_string(request.method);
    message.target(request.target);
    message.set(http::field::host, host_);
    for (const auto& [name, value] : request.headers) message.set(name, value);
    message.body() = {request.body.data(), request.body.size()};
    message.prepare_payload();
    beast::error_code error;
    http::write(socket_, message, error);
    return check(error);
  }

  [[nodiscard]] Result<> check(const beast::error_code& error) const {
    if (error) return failure("no answer from {}: {}", host_, error.message());
    return {};
  }

  asio::io_context context_{1};
  asio::ip::tcp::socket socket_{context_};
  beast::flat_buffer buffer_;
  std::string host_;
};

}  // namespace

Result<std::unique_ptr<HttpClient>> HttpClient::connect(Port port) {
  auto client = std::make_unique<BeastClient>();
  TRY(client->open(port));
  return client;
}

}  // namespace tuppence
