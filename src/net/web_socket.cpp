#include "net/web_socket.h"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "base/version.h"
#include "net/beast_headers.h"

namespace tuppence {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;

constexpr std::size_t kWriteBufferBytes = 1 << 16;

/// A Stream in the shape that Beast asks for.
struct StreamForBeast {
  using executor_type = asio::io_context::executor_type;

  std::unique_ptr<Stream> stream;
  asio::io_context idle_context;       ///< Beast wants one for timers, which are never set.
  const Patience* patience = nullptr;  ///< That of the call in progress.
  std::optional<Error> error;
  std::optional<std::string> transcript;  ///< If set, it gets all that is read.

  executor_type get_executor() { return idle_context.get_executor(); }

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, beast::error_code& code) {
    const auto room = first_with_bytes<asio::mutable_buffer>(buffers);
    if (room.size() == 0) return report(0, code);
    const std::span bytes(static_cast<char*>(room.data()), room.size());
    auto count = stream->read_some(bytes, *patience);
    if (count && *count == 0) count = Result<std::size_t>(failure("the connection was closed"));
    if (count && transcript) transcript->append(bytes.data(), *count);
    return report(count, code);
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, beast::error_code& code) {
    std::string bytes(asio::buffer_size(buffers), '\0');  // A head and its body go in one packet.
    asio::buffer_copy(asio::buffer(bytes), buffers);
    return report(stream->write(bytes, *patience).map([&] { return bytes.size(); }), code);
  }

  // Beast checks that the forms that throw exist, and does not call them.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);

 private:
  template <class Buffer, class Buffers>
  static Buffer first_with_bytes(const Buffers& buffers) {
    for (const Buffer buffer : beast::buffers_range_ref(buffers)) {
      if (buffer.size() > 0) return buffer;
    }
    return {};
  }

  std::size_t report(const Result<std::size_t>& count, beast::error_code& code) {
    code = count ? beast::error_code() : asio::error::connection_aborted;
    if (!count) error = count.error();
    return count.value_or(0);
  }
};

/// Beast calls it after a goodbye. The connection is closed when the stream is destroyed.
void teardown(beast::role_type, StreamForBeast&, beast::error_code& code) { code = {}; }

/// Beast 1.74 does not hand over a response that declines, so it is parsed here.
HttpResponse response_in(const std::string& transcript) {
  beast::http::response_parser<beast::http::string_body> parser;
  beast::error_code code;
  parser.eager(true);
  parser.put(asio::buffer(transcript), code);
  const auto& response = parser.get();
  return {static_cast<int>(response.result_int()), headers_of(response), response.body()};
}

class BeastSocket final : public WebSocket {
 public:
  explicit BeastSocket(std::unique_ptr<Stream> stream) {
    below_.stream = std::move(stream);
    socket_.binary(true);
    socket_.auto_fragment(false);
    socket_.write_buffer_bytes(kWriteBufferBytes);
  }

  Result<HttpResponse> shake_hands(const Url& url, const HttpHeaders& headers,
                                   const Patience& patience) {
    for (const auto& [name, value] : headers) {
      if (value.find_first_of("\r\n") != std::string::npos) {
        return bad_input("the value for the header {} has a line break in it", name);
      }
    }
    socket_.set_option(websocket::stream_base::decorator([headers](websocket::request_type& head) {
      head.set("user-agent", fmt::format("tuppence/{}", version()));
      for (const auto& [name, value] : headers) head.set(name, value);
    }));
    below_.patience = &patience;
    below_.transcript.emplace();
    beast::error_code code;
    socket_.handshake(url.authority(), url.target, code);
    if (code && code != websocket::error::upgrade_declined) return error_for(code);
    return response_in(*std::exchange(below_.transcript, std::nullopt));
  }

  Result<> send(std::string_view message, const Patience& patience) override {
    below_.patience = &patience;
    beast::error_code code;
    socket_.write(asio::const_buffer(message.data(), message.size()), code);
    if (code) return error_for(code);
    return {};
  }

  Result<std::optional<std::string>> receive(const Patience& patience) override {
    below_.patience = &patience;
    std::string message;
    auto room = asio::dynamic_buffer(message);
    beast::error_code code;
    socket_.read(room, code);
    if (code == websocket::error::closed) return std::nullopt;
    if (code) return error_for(code);
    return message;
  }

 private:
  [[nodiscard]] Error error_for(const beast::error_code& code) const {
    return below_.error.value_or(failure("WebSocket: {}", code.message()));
  }

  StreamForBeast below_;
  websocket::stream<StreamForBeast&, /*deflateSupported=*/false> socket_{below_};
};

}  // namespace

Result<WebSocket::Opening> WebSocket::open(std::unique_ptr<Stream> stream, const Url& url,
                                           const HttpHeaders& headers, const Patience& patience) {
  constexpr int kSwitchingProtocols = 101;
  auto socket = std::make_unique<BeastSocket>(std::move(stream));
  Opening opening{TRY(socket->shake_hands(url, headers, patience))};
  if (opening.response.status == kSwitchingProtocols) opening.socket = std::move(socket);
  return opening;
}

}  // namespace tuppence
