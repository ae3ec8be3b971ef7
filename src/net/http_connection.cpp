#include "net/http_connection.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "net/beast_headers.h"

namespace tuppence {
namespace {

namespace http = boost::beast::http;

/// Enough for a head, and little of the body, which would have to be copied from here.
constexpr std::size_t kPieceBytes = 4096;
constexpr std::uint32_t kMostHeadBytes = 1 << 16;

Result<std::string> format_head(const HttpRequest& head, std::size_t body_size) {
  std::string text = fmt::format("{} {} HTTP/1.1\r\n", head.method, head.target);
  for (const auto& [name, value] : head.headers) {
    if (value.find_first_of("\r\n") != std::string::npos) {
      return bad_input("the value for the header {} has a line break in it", name);
    }
    text += fmt::format("{}: {}\r\n", name, value);
  }
  if (head.method == "PUT" || head.method == "POST") {
    text += fmt::format("content-length: {}\r\n", body_size);
  }
  return text + "\r\n";
}

class BeastConnection final : public HttpConnection {
 public:
  explicit BeastConnection(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Result<HttpResponse> begin(const HttpRequest& head, std::string_view body,
                             const Patience& patience) override {
    TRY(stream_->write(TRY(format_head(head, body.size())), patience));
    const auto sent = stream_->write(body, patience);
    has_sent_all_ = sent.has_value();
    const bool has_no_body = head.method == "HEAD" || head.method == "CONNECT";
    if (sent) return read_head(has_no_body, patience);
    // A server that refuses an upload may say why and hang up, without waiting for the rest.
    auto refusal = read_head(has_no_body, {kStopCheckInterval, patience.stop});
    if (!refusal) return sent.error();
    return refusal;
  }

  Result<std::size_t> read_some(std::span<char> buffer, const Patience& patience) override {
    if (is_at_end()) return 0;
    if (!unread_) return read_through_parser(buffer, patience);
    buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), *unread_));
    std::size_t count = received_.copy(buffer.data(), buffer.size());
    received_.erase(0, count);
    if (count == 0) count = TRY(stream_->read_some(buffer, patience));
    if (count == 0) return failure("the answer was cut short");
    *unread_ -= count;
    return count;
  }

  [[nodiscard]] bool is_reusable() const override {
    return has_sent_all_ && is_at_end() && received_.empty() && parser_->keep_alive();
  }

  std::unique_ptr<Stream> take_stream() override { return std::move(stream_); }

 private:
  [[nodiscard]] bool is_at_end() const { return parser_->is_done() || unread_ == 0U; }

  Result<HttpResponse> read_head(bool has_no_body, const Patience& patience) {
    do {
      parser_.emplace();
      parser_->header_limit(kMostHeadBytes);
      parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
      parser_->skip(has_no_body);
      while (!parser_->is_header_done()) TRY(parse_more(patience));
    } while (parser_->get().result_int() / 100 == 1);
    unread_.reset();
    if (const auto length = parser_->content_length()) unread_ = *length;
    return HttpResponse{static_cast<int>(parser_->get().result_int()), headers_of(parser_->get())};
  }

  /// For a body in chunks, or one that ends with the connection.
  Result<std::size_t> read_through_parser(std::span<char> buffer, const Patience& patience) {
    auto& room = parser_->get().body();
    room = {buffer.data(), buffer.size(), true};
    while (room.size == buffer.size() && !parser_->is_done()) TRY(parse_more(patience));
    return buffer.size() - room.size;
  }

  /// Parses some of what has been received, or else receives more.
  Result<> parse_more(const Patience& patience) {
    boost::beast::error_code error = http::error::need_more;
    if (!received_.empty()) received_.erase(0, parser_->put(boost::asio::buffer(received_), error));
    if (!error || error == http::error::need_buffer) return {};
    if (error != http::error::need_more)
      return failure("the answer is not HTTP: {}", error.message());

    std::array<char, kPieceBytes> piece;
    const std::size_t count = TRY(stream_->read_some(piece, patience));
    received_.append(piece.data(), count);
    if (count > 0) return {};
    if (!parser_->is_header_done()) return failure("the connection was closed");
    parser_->put_eof(error);
    if (error) return failure("the answer was cut short");
    return {};
  }

  std::unique_ptr<Stream> stream_;
  std::string received_;  ///< Not yet parsed.
  std::optional<http::response_parser<http::buffer_body>> parser_;
  std::optional<std::uint64_t> unread_;  ///< Of a body with a stated length, which needs no parser.
  bool has_sent_all_ = false;
};

}  // namespace

std::unique_ptr<HttpConnection> HttpConnection::over(std::unique_ptr<Stream> stream) {
  return std::make_unique<BeastConnection>(std::move(stream));
}

}  // namespace tuppence
