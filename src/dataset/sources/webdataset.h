// WebDataset shards: tar files in which neighbours whose names agree up to the first dot form a
// sample, and the rest of each name is its field.
#pragma once

#include "dataset/sources/archive_reader.h"
#include "dataset/sources/source.h"

namespace tuppence {

inline constexpr const char* kLabelMember = "cls";

// Export adds these two, so that a round trip keeps keys and class names.
inline constexpr const char* kKeyMember = "key";
inline constexpr const char* kClassListFile = "classes.txt";

/// Goes by the first shard's name and members, and leaves them to be read.
Result<bool> looks_like_webdataset(ArchiveReader& reader, bool has_class_list);

/// `classes` name the labels that are numbers. There may be none.
std::unique_ptr<Source> open_webdataset(std::unique_ptr<ArchiveReader> reader,
                                        std::vector<std::string> classes);

}  // namespace tuppence
