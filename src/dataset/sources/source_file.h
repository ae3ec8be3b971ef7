// The files that sources read, on this machine or in a store.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dataset/write/publish.h"

namespace tuppence {

struct SourceFile {
  std::shared_ptr<const Store> store;
  ObjectInfo info;  ///< Its size and time are zero until they have been looked up.

  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::uint64_t stamp() const;

  /// An error is kFailed only if the store itself is in trouble, and not this one file.
  [[nodiscard]] Result<std::string> read() const;
};

/// Turns addresses into files, with one set of connections for each bucket.
class FileFinder {
 public:
  /// Looks nothing up.
  Result<SourceFile> name(std::string_view address);

  /// Nothing if there is no such file.
  Result<std::optional<SourceFile>> find(std::string_view address);

 private:
  std::map<std::string, std::shared_ptr<const Store>> stores_;
};

inline bool is_store_address(std::string_view address) {
  return address.find("://") != std::string_view::npos && !address.starts_with("file://");
}

struct FolderListing {
  std::shared_ptr<const Store> store;
  std::vector<ObjectInfo> files;
  std::vector<std::string> top_folders;  ///< Sorted.
  std::vector<SkippedFile> skipped;
};

/// All that is under a folder or a prefix, without litter. Links are followed. `except` is left
/// out, which lets a dataset be written inside its own source.
Result<FolderListing> list_source(std::shared_ptr<const Store> store, const std::string& except);

}  // namespace tuppence
