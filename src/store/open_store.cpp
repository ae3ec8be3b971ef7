#include "store/open_store.h"

#include "base/folder.h"
#include "net/variables.h"
#include "store/folder_store.h"
#include "store/s3/s3_store.h"

namespace tuppence {

Result<std::unique_ptr<Store>> open_store(std::string_view uri) {
  return open_store_with(uri, current_environment());
}

Result<std::unique_ptr<Store>> open_store_with(std::string_view uri,
                                               const Environment& environment) {
  constexpr std::string_view kFileScheme = "file://";
  if (to_lower(uri).starts_with("s3:/")) return S3Store::open(uri, environment);
  if (uri.starts_with(kFileScheme)) uri.remove_prefix(kFileScheme.size());
  if (uri.empty()) return bad_input("the dataset's address is empty");
  if (uri.find("://") != std::string_view::npos) {
    return bad_input("this release cannot reach {}", uri)
        .with_remedy(
            "Give the path of a local folder, or s3://BUCKET/PREFIX. For another store that "
            "speaks S3, also set AWS_ENDPOINT_URL.");
  }
  fs::path path = uri;
  if (const auto home = first_variable(environment, {"HOME"}); home && uri.starts_with("~/")) {
    path = fs::path(*home) / uri.substr(2);
  }
  return std::make_unique<FolderStore>(resolve_path(path));
}

}  // namespace tuppence
