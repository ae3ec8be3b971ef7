#include "store/s3/s3_store.h"

#include <fcntl.h>

#include "store/s3/download.h"
#include "store/s3/listing.h"
#include "store/s3/upload.h"

namespace tuppence {

Result<std::unique_ptr<Store>> S3Store::open(std::string_view uri, const Environment& environment) {
  S3Address address = TRY(S3Address::parse(uri));
  auto client = TRY(S3Client::create(address.bucket, environment));
  return std::make_unique<S3Store>(std::move(address), std::move(client));
}

template <class T>
Result<T> S3Store::about(std::string_view key, Result<T> result) const {
  if (result) return result;
  return result.error().at(fmt::format("{}/{}", uri(), key));
}

std::string S3Store::uri() const {
  std::string uri = fmt::format("s3://{}/{}", address_.bucket, address_.prefix);
  uri.pop_back();
  return uri;
}

Result<std::optional<ObjectInfo>> S3Store::find(std::string_view key) const {
  if (whole_key(key).empty()) return std::nullopt;  // That would be the bucket itself.
  const auto object = TRY(about(key, inspect(*client_, whole_key(key))));
  if (!object) return std::nullopt;
  return ObjectInfo{std::string(key), object->size, object->modified};
}

Result<std::string> S3Store::get(std::string_view key) const {
  return about(key, download(*client_, whole_key(key)));
}

Result<> S3Store::read(std::string_view key, std::uint64_t offset, std::span<char> buffer,
                       const std::stop_token& stop) const {
  if (buffer.empty()) return {};
  return about(key, download_range(*client_, whole_key(key), offset, buffer, stop));
}

Result<std::vector<ObjectInfo>> S3Store::list(std::string_view folder) const {
  auto objects = TRY(about(folder, list_objects(*client_, prefix_of(folder))));
  for (ObjectInfo& object : objects) object.key.erase(0, address_.prefix.size());
  return objects;
}

Result<bool> S3Store::create(std::string_view key, std::string_view content) {
  constexpr std::size_t kCheapToRepeat = 1 << 16;
  const bool created = TRY(about(key, upload_if_absent(*client_, whole_key(key), content)));
  if (created && !is_known_to_refuse_overwrites_ && content.size() <= kCheapToRepeat) {
    TRY(about(key, check_overwrite_is_refused(*client_, whole_key(key), content)));
    is_known_to_refuse_overwrites_ = true;
  }
  return created;
}

Result<> S3Store::put(std::string_view key, std::string_view content) {
  return about(key, upload(*client_, whole_key(key), content));
}

Result<> S3Store::put_file(std::string_view key, const fs::path& file) {
  return about(key, upload_file(*client_, whole_key(key), TRY(File::open(file, O_RDONLY))));
}

Result<> S3Store::remove(std::string_view key) {
  if (whole_key(key).empty()) return {};  // That would be the bucket itself.
  TRY(about(key,
            client_->call({.method = "DELETE", .key = whole_key(key), .expected = {kNoSuchKey}})));
  return {};
}

Result<> S3Store::remove_drafts(std::string_view folder) {
  for (const auto& [key, id] : TRY(about(folder, list_uploads(*client_, prefix_of(folder))))) {
    TRY(about(folder, abort_upload(*client_, key, id)));
  }
  return {};
}

std::string S3Store::whole_key(std::string_view key) const {
  return address_.prefix + std::string(key);
}

std::string S3Store::prefix_of(std::string_view folder) const {
  return whole_key(folder) + (folder.empty() || folder.ends_with('/') ? "" : "/");
}

}  // namespace tuppence
