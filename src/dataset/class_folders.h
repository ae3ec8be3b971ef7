// Lists a source that has one folder of pictures for each class. Classes and files come in the
// order of torchvision's ImageFolder, so labels and indices match it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/units.h"

namespace tuppence {

struct SourceFile {
  std::string key;  ///< The path inside the source.
  std::int32_t label = 0;
  Bytes size;
};

struct SkippedFile {
  std::string path;
  std::string reason;
};

struct ClassFolders {
  std::vector<std::string> classes;
  std::vector<SourceFile> files;
  std::vector<SkippedFile> skipped;
};

/// Follows links, and passes over the litter of file managers in silence. `except` is left out,
/// which lets a dataset be written inside its own source.
Result<ClassFolders> list_class_folders(const fs::path& root, const fs::path& except);

}  // namespace tuppence
