// Whole messages over a stream of bytes. Each is a head of MessagePack and a body of any bytes.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "net/stream.h"

namespace tuppence {

struct Telegram {
  Json head;  ///< Its strings need not be UTF-8.
  std::string body;
};

/// The bytes of a message, for those who do their own writing.
std::string encode_telegram(const Json& head, std::string_view body = {});

/// Removes the first message from `bytes`. Gives nothing if it is not whole yet.
Result<std::optional<Telegram>> take_telegram(std::string& bytes);

/// For one thread at a time. After a failure it is of no more use.
class Line {
 public:
  explicit Line(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Result<> send(const Json& head, std::string_view body, const Patience& patience);
  Result<Telegram> receive(const Patience& patience);

  /// Sends a request to the other end's `answer`. The outer error is the line's own, and the inner
  /// one is what the other end said.
  Result<Result<Telegram>> ask(const Json& head, std::string_view body, const Patience& patience);

  using Answerer = std::function<Result<Telegram>(const Telegram&)>;

  /// Answers requests until the line fails or is closed.
  void answer(const Answerer& answerer, const Patience& patience);

 private:
  std::unique_ptr<Stream> stream_;
  std::string received_;
};

/// A stream over two pipes, or twice the same socket. It makes them non-blocking. A write to a pipe
/// with no reader raises SIGPIPE, unless that is ignored.
std::unique_ptr<Stream> stream_over(File input, File output);

}  // namespace tuppence
