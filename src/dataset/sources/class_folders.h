// A folder or prefix with one folder of pictures for each class, or with pictures alone. Classes
// and files come in the order of torchvision's ImageFolder, so labels and indices match it.
#pragma once

#include "dataset/sources/source.h"
#include "dataset/sources/source_file.h"

namespace tuppence {

inline constexpr const char* kOutsideClassFolders = "not in a class folder";

std::unique_ptr<Source> open_class_folders(FolderListing listing);

}  // namespace tuppence
