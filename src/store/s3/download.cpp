#include "store/s3/download.h"

#include "base/text.h"
#include "net/timestamps.h"

namespace tuppence {
namespace {

struct Range {
  std::uint64_t first = 0;
  std::optional<std::uint64_t> last;
};

S3Request request_for(const std::string& key, const Range& range, const std::string& etag) {
  S3Request request{.key = key, .expected = {kPreconditionFailed, kInvalidRange}};
  if (range.first > 0 || range.last) {
    request.headers["range"] =
        fmt::format("bytes={}-{}", range.first, range.last ? std::to_string(*range.last) : "");
  }
  if (!etag.empty()) request.headers["if-match"] = etag;
  return request;
}

Result<> check_start(const WebResponse& response, std::uint64_t first) {
  const std::string_view range = header(response.headers(), "content-range");
  if (range.empty() ? first == 0 : range.starts_with(fmt::format("bytes {}-", first))) return {};
  return failure("the store did not send the range that was asked for")
      .with_remedy("Check for a proxy or a cache on the way that drops the Range header.");
}

/// Gives the number of bytes that the object had in the range. `receive(response, done)` reads a
/// body to its place after the first `done` bytes, and adds to `done` as it goes.
template <class Receive>
Result<std::size_t> transfer(S3Client& client, const std::string& key, const Range& range,
                             const std::stop_token& stop, const Receive& receive) {
  Retries retries = S3Client::retries_for("GET", stop);
  std::size_t done = 0;
  std::size_t furthest = 0;
  std::string etag;
  while (true) {
    if (etag.empty()) done = 0;  // Nothing could tell whether the rest belongs with the start.
    S3Stream stream =
        TRY(client.open(request_for(key, {range.first + done, range.last}, etag), retries));
    if (stream.refusal == kInvalidRange) return done;
    Result<> received = failure("the object keeps changing");
    etag.clear();
    if (stream.refusal.empty()) {
      TRY(check_start(stream.response, range.first + done));
      etag = header(stream.response.headers(), "etag");
      received = receive(stream.response, done);
    }
    if (received) return done;
    if (done > furthest) retries.note_progress();
    furthest = std::max(furthest, done);
    TRY(client.wait_after(received.error(), retries));
  }
}

}  // namespace

Result<std::string> download(S3Client& client, const std::string& key) {
  std::string content;
  TRY(transfer(client, key, {}, {}, [&](WebResponse& response, std::size_t& done) {
    content.resize(done);
    auto received = response.append_body_to(content);
    done = content.size();
    return received;
  }));
  return content;
}

Result<> download_range(S3Client& client, const std::string& key, std::uint64_t offset,
                        std::span<char> buffer, const std::stop_token& stop) {
  const auto receive = [&](WebResponse& response, std::size_t& done) -> Result<> {
    while (done < buffer.size()) {
      const std::size_t count = TRY(response.read_some(buffer.subspan(done)));
      if (count == 0) break;
      done += count;
    }
    return {};
  };
  if (TRY(transfer(client, key, {offset, offset + buffer.size() - 1}, stop, receive)) <
      buffer.size()) {
    return failure("the object is shorter than it should be");
  }
  return {};
}

Result<std::optional<S3Object>> inspect(S3Client& client, const std::string& key) {
  // The answer to a HEAD has no body to tell a missing key from a missing bucket, or an expired
  // token from a denial. So it is kept for empty objects, which have no first byte to ask for.
  S3Reply reply = TRY(client.call(
      {.key = key, .headers = {{"range", "bytes=0-0"}}, .expected = {kNoSuchKey, kInvalidRange}}));
  if (reply.refusal == kInvalidRange) {
    reply = TRY(client.call({.method = "HEAD", .key = key, .expected = {kNoSuchKey}}));
  }
  if (reply.refusal == kNoSuchKey) return std::nullopt;
  const std::string_view range = header(reply.headers, "content-range");
  const auto size = parse_number<std::uint64_t>(
      range.empty() ? header(reply.headers, "content-length") : split(range, '/').back());
  const auto modified = parse_http_time(header(reply.headers, "last-modified"));
  if (!size || !modified) return failure("the store did not give the object's size and time");
  return S3Object{{*size}, *modified, std::move(reply.headers)};
}

}  // namespace tuppence
