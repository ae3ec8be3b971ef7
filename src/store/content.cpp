#include "store/content.h"

#include "base/text.h"

namespace tuppence {

std::string content_key(const Digest& digest) {
  const std::string_view hex = digest.hex();
  return fmt::format("{}/{}/{}", kContentFolder, hex.substr(0, 2), hex.substr(2));
}

std::optional<Digest> digest_in_key(std::string_view key) {
  const auto parts = split(key, '/');
  if (parts.size() != 3) return std::nullopt;
  const auto digest = Digest::parse(std::string(parts[1]).append(parts[2]));
  return digest && content_key(*digest) == key ? std::optional(*digest) : std::nullopt;
}

Result<Digest> put_content(Store& store, std::string_view content) {
  Digest digest = Digest::of(content);
  TRY(store.create(content_key(digest), content));
  return digest;
}

Result<std::string> get_content(const Store& store, const Digest& digest) {
  std::string content = TRY(store.get(content_key(digest)));
  if (Digest::of(content) != digest) {
    return failure("{}/{} is damaged", store.uri(), content_key(digest))
        .with_remedy("Delete that file, then repeat the command that made it.");
  }
  return content;
}

}  // namespace tuppence
