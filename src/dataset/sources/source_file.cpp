#include "dataset/sources/source_file.h"

#include <set>
#include <utility>

#include "base/folder.h"
#include "base/text.h"
#include "dataset/sources/source.h"

namespace tuppence {
namespace {

/// Unlike a store's own listing, it follows links to folders and says what it cannot take.
class FolderWalker {
 public:
  FolderWalker(FolderListing& listing, fs::path except)
      : listing_(listing), root_(listing.store->uri()), except_(std::move(except)) {}

  Result<> walk(const fs::path& folder) {
    const fs::path real = resolve_path(root_ / folder);
    if (real == except_) return {};
    if (contains(ancestors_, real)) {
      listing_.skipped.push_back({folder, "a link to a folder that it is in"});
      return {};
    }
    if (ancestors_.size() == 1) listing_.top_folders.push_back(folder);
    ancestors_.push_back(real);
    for (const auto& entry : TRY(list_folder(root_ / folder))) {
      const fs::path key = folder / entry.path().filename();
      std::error_code error;
      if (is_litter(key.native())) continue;
      if (entry.is_directory(error)) {
        TRY(walk(key));
      } else if (auto file = listing_.store->find(key.native()).value_or(std::nullopt)) {
        listing_.files.push_back(*std::move(file));
      } else {
        listing_.skipped.push_back(
            {key, entry.is_symlink(error) ? "a link to no file" : "not an ordinary file"});
      }
    }
    ancestors_.pop_back();
    return {};
  }

 private:
  FolderListing& listing_;
  fs::path root_;
  fs::path except_;
  std::vector<fs::path> ancestors_;
};

}  // namespace

std::string SourceFile::address() const {
  const std::string root = store->uri();
  return root + (root.ends_with('/') ? "" : "/") + info.key;
}

std::uint64_t SourceFile::stamp() const {
  const auto time = static_cast<std::uint64_t>(info.modified.time_since_epoch().count());
  return Random{checksum(info.key), info.size.count, time}.next();
}

Result<std::string> SourceFile::read() const {
  return store->get(info.key).map_error([&](Error error) {
    if (!store->is_remote() && error.kind == ErrorKind::kFailed) error.kind = ErrorKind::kBadInput;
    return error;
  });
}

Result<SourceFile> FileFinder::name(std::string_view address) {
  std::string root = "/";
  std::string key;
  if (is_store_address(address)) {
    const auto slash = address.find('/', address.find("://") + 3);
    root = address.substr(0, slash);
    if (slash != std::string_view::npos) key = address.substr(slash + 1);
  } else {
    // The last part may be a link, whose own folder is the one that its neighbours are in.
    const fs::path path = address;
    const fs::path folder = path.has_parent_path() ? path.parent_path() / "" : ".";
    key = (TRY(open_store(folder.native()))->uri() / path.filename()).relative_path();
  }
  auto& store = stores_[root];
  if (!store) store = TRY(open_store(root));
  return SourceFile{store, {.key = std::move(key)}};
}

Result<std::optional<SourceFile>> FileFinder::find(std::string_view address) {
  SourceFile file = TRY(name(address));
  if (file.info.key.empty() || file.info.key.ends_with('/')) return std::nullopt;
  auto info = TRY(file.store->find(file.info.key));
  if (!info) return std::nullopt;
  file.info = *std::move(info);
  return file;
}

Result<FolderListing> list_source(std::shared_ptr<const Store> store, const std::string& except) {
  FolderListing listing{.store = std::move(store)};
  const std::string root = listing.store->uri();
  if (!listing.store->is_remote()) {
    if (!is_folder(root)) return not_found("{} does not exist", root);
    TRY(FolderWalker(listing, except).walk({}));
    return listing;
  }

  listing.files = TRY(listing.store->list(""));
  if (listing.files.empty()) return not_found("there is nothing under {}", root);
  const bool has_except = except.starts_with(root + "/");
  std::erase_if(listing.files, [&](const ObjectInfo& file) {
    return is_litter(file.key) || (has_except && (root + "/" + file.key).starts_with(except + "/"));
  });
  std::set<std::string_view> folders;
  for (const ObjectInfo& file : listing.files) {
    const std::string_view key = file.key;
    if (contains(key, '/')) folders.insert(key.substr(0, key.find('/')));
  }
  listing.top_folders.assign(folders.begin(), folders.end());
  return listing;
}

}  // namespace tuppence
