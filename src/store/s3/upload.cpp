#include "store/s3/upload.h"

#include <functional>

#include "base/random.h"
#include "base/tasks.h"
#include "base/text.h"
#include "store/s3/download.h"

namespace tuppence {
namespace {

constexpr std::uint64_t kPartBytes = 8 << 20;
constexpr std::uint64_t kMostBytesInOnePiece = 2 * kPartBytes;
constexpr std::uint64_t kMostParts = 10'000;  // S3's limit.
constexpr int kPartsAtOnce = 8;

/// From this size, asking whether the key is taken costs less than sending the content for nothing.
constexpr std::uint64_t kWorthAskingFirst = 1 << 20;

/// Holds a random name for the call that wrote the object. Comparing contents would not do: two
/// writers may send the same bytes.
constexpr const char* kWriterHeader = "x-amz-meta-tuppence-writer";

struct Source {
  std::uint64_t size = 0;

  /// The result points into the content itself, or into `scratch`.
  std::function<Result<std::string_view>(std::uint64_t offset, std::size_t count,
                                         std::string& scratch)>
      slice;
};

Source source_of(std::string_view content) {
  return {content.size(), [content](std::uint64_t offset, std::size_t count, std::string&) {
            return content.substr(offset, count);
          }};
}

class Upload {
 public:
  /// `conditions` are the headers of the request that makes the object appear.
  Upload(S3Client& client, std::string key, Source source, HttpHeaders conditions)
      : client_(client),
        key_(std::move(key)),
        source_(std::move(source)),
        conditions_(std::move(conditions)) {}

  /// False if the key holds what another writer put there.
  Result<bool> run() {
    constexpr int kMostRounds = 5;
    for (int round = 0; round < kMostRounds; ++round) {
      const std::string refusal =
          TRY(source_.size <= kMostBytesInOnePiece ? send_whole() : send_in_parts());
      if (refusal.empty()) return true;
      // A request that is sent again after its answer was lost is refused for its own success.
      const auto object = TRY(inspect(client_, key_));
      if (object && header(object->headers, kWriterHeader) == writer_) return true;
      if (object && !conditions_.empty()) return false;
    }
    return failure("the upload was undone {} times by someone else", kMostRounds);
  }

 private:
  /// These give the code with which the last step was refused, if it was.
  Result<std::string> send_whole() {
    std::string scratch;
    S3Request request{.method = "PUT",
                      .key = key_,
                      .headers = conditions_,
                      .body = TRY(source_.slice(0, source_.size, scratch)),
                      .expected = {kPreconditionFailed}};
    request.headers[kWriterHeader] = writer_;
    return TRY(client_.call(request)).refusal;
  }

  Result<std::string> send_in_parts() {
    const S3Reply begun = TRY(client_.call({.method = "POST",
                                            .key = key_,
                                            .query = {{"uploads", ""}},
                                            .headers = {{kWriterHeader, writer_}}}));
    const std::string id = begun.answer.text_of("UploadId");
    if (id.empty()) return failure("the store did not begin a multipart upload");
    auto refusal =
        send_parts(id).and_then([&](const auto& etags) { return join_parts(id, etags); });
    if (!refusal || !refusal->empty()) ignore(abort_upload(client_, key_, id));
    return refusal;
  }

  Result<std::vector<std::string>> send_parts(const std::string& id) {
    const std::uint64_t part_bytes = std::max(kPartBytes, source_.size / kMostParts + 1);
    std::vector<std::string> etags((source_.size + part_bytes - 1) / part_bytes);
    const auto send_part = [&](std::size_t i) -> Result<> {
      std::string scratch;
      const std::uint64_t offset = i * part_bytes;
      const S3Reply reply =
          TRY(client_.call({.method = "PUT",
                            .key = key_,
                            .query = {{"partNumber", std::to_string(i + 1)}, {"uploadId", id}},
                            .body = TRY(source_.slice(
                                offset, std::min(part_bytes, source_.size - offset), scratch))}));
      etags[i] = header(reply.headers, "etag");
      return {};
    };
    TRY(try_parallel_for(etags.size(), kPartsAtOnce, send_part));
    return etags;
  }

  Result<std::string> join_parts(const std::string& id, const std::vector<std::string>& etags) {
    std::string parts;
    for (std::size_t i = 0; i < etags.size(); ++i) {
      parts +=
          fmt::format("<Part><PartNumber>{}</PartNumber><ETag>{}</ETag></Part>", i + 1, etags[i]);
    }
    const std::string body = fmt::format("<{0}>{1}</{0}>", "CompleteMultipartUpload", parts);
    // After a collision, S3 wants the whole upload again, and not just this request.
    return TRY(client_.call({.method = "POST",
                             .key = key_,
                             .query = {{"uploadId", id}},
                             .headers = conditions_,
                             .body = body,
                             .expected = {kPreconditionFailed, kNoSuchUpload, kWritesCollided}}))
        .refusal;
  }

  S3Client& client_;
  std::string key_;
  Source source_;
  HttpHeaders conditions_;
  std::string writer_ = random_hex(32);
};

}  // namespace

Result<> upload(S3Client& client, const std::string& key, std::string_view content) {
  TRY(Upload(client, key, source_of(content), {}).run());
  return {};
}

Result<> upload_file(S3Client& client, const std::string& key, const File& file) {
  const auto slice = [&](std::uint64_t offset, std::size_t count,
                         std::string& scratch) -> Result<std::string_view> {
    scratch.resize(count);
    TRY(file.read_at(offset, scratch));
    return scratch;
  };
  TRY(Upload(client, key, {TRY(file.size()), slice}, {}).run());
  return {};
}

Result<bool> upload_if_absent(S3Client& client, const std::string& key, std::string_view content) {
  if (content.size() >= kWorthAskingFirst && TRY(inspect(client, key))) return false;
  return Upload(client, key, source_of(content), {{"if-none-match", "*"}}).run();
}

Result<> check_overwrite_is_refused(S3Client& client, const std::string& key,
                                    std::string_view content) {
  // One success could mean that someone has just removed the object.
  for (int tries = 0; tries < 2; ++tries) {
    if (!TRY(upload_if_absent(client, key, content))) return {};
  }
  return bad_input("this store ignores If-None-Match, so writers could lose each other's work")
      .with_remedy("Use a store, or a release of it, that has conditional writes.");
}

Result<> abort_upload(S3Client& client, const std::string& key, const std::string& upload_id) {
  TRY(client.call({.method = "DELETE",
                   .key = key,
                   .query = {{"uploadId", upload_id}},
                   .expected = {kNoSuchUpload}}));
  return {};
}

}  // namespace tuppence
