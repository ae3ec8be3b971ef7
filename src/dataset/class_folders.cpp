#include "dataset/class_folders.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/folder.h"
#include "base/text.h"

namespace tuppence {
namespace {

bool is_litter(const fs::path& path) {
  const std::string name = to_lower(path.filename().native());
  return name.starts_with('.') || name == "thumbs.db" || name == "desktop.ini" ||
         name == "__macosx" || name == "@eadir";
}

class Lister {
 public:
  Lister(fs::path root, fs::path except) : root_(std::move(root)), except_(std::move(except)) {}

  Result<ClassFolders> list() && {
    for (const auto& entry : TRY(list_folder(root_))) {
      const fs::path name = entry.path().filename();
      if (is_litter(name) || resolve_path(entry.path()) == except_) continue;
      if (!is_folder(entry.path())) {
        skip(name, "not in a class folder");
        continue;
      }
      const auto first = std::ssize(found_.files);
      TRY(add_folder(name));
      std::ranges::sort(found_.files.begin() + first, found_.files.end(), {}, folder_then_name);
      found_.classes.push_back(name);
    }
    return std::move(found_);
  }

 private:
  static std::pair<std::string_view, std::string_view> folder_then_name(const SourceFile& file) {
    return {std::string_view(file.key).substr(0, file.key.rfind('/')), file.key};
  }

  Result<> add_folder(const fs::path& folder) {
    const fs::path real = resolve_path(root_ / folder);
    if (real == except_) return {};
    if (contains(ancestors_, real)) {
      skip(folder, "a link to a folder that it is in");
      return {};
    }
    ancestors_.push_back(real);
    for (const auto& entry : TRY(list_folder(root_ / folder))) {
      const fs::path key = folder / entry.path().filename();
      std::error_code error;
      if (is_litter(key)) continue;
      if (entry.is_directory(error)) {
        TRY(add_folder(key));
      } else if (const auto size = entry.file_size(error); !error) {
        found_.files.push_back({key, static_cast<std::int32_t>(found_.classes.size()), {size}});
      } else {
        skip(key, entry.is_symlink(error) ? "a link to no file" : "not an ordinary file");
      }
    }
    ancestors_.pop_back();
    return {};
  }

  void skip(const fs::path& path, const char* reason) { found_.skipped.push_back({path, reason}); }

  fs::path root_;
  fs::path except_;
  std::vector<fs::path> ancestors_{resolve_path(root_)};
  ClassFolders found_;
};

}  // namespace

Result<ClassFolders> list_class_folders(const fs::path& root, const fs::path& except) {
  if (!is_folder(root)) {
    return not_found("{} {}", root.native(),
                     path_exists(root) ? "is not a folder" : "does not exist")
        .with_remedy("Give a folder that holds one folder of pictures for each class.");
  }
  return Lister(root, except).list();
}

}  // namespace tuppence
