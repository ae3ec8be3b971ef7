#include "store/store.h"

#include "base/folder.h"
#include "base/host.h"
#include "store/folder_store.h"

namespace tuppence {

Result<std::unique_ptr<Store>> open_store(std::string_view uri) {
  constexpr std::string_view kFileScheme = "file://";
  if (uri.starts_with(kFileScheme)) uri.remove_prefix(kFileScheme.size());
  if (uri.empty()) return bad_input("the dataset's address is empty");
  if (uri.find("://") != std::string_view::npos) {
    return bad_input("this release cannot reach {}", uri)
        .with_remedy("Give the path of a local folder.");
  }
  fs::path path = uri;
  if (const auto home = environment_variable("HOME"); home && uri.starts_with("~/")) {
    path = fs::path(*home) / uri.substr(2);
  }
  return std::make_unique<FolderStore>(resolve_path(path));
}

}  // namespace tuppence
