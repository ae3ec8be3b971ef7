// Archives of class folders. An archive can only be read in order, so its samples keep that order,
// and which folders are the classes is settled at the end.
#pragma once

#include "dataset/sources/archive_reader.h"
#include "dataset/sources/source.h"

namespace tuppence {

/// Folders that wrap all the others, as in "flowers/daisy/1.jpg", are passed over. Of several
/// archives, one that has no folders is a class of its own.
std::unique_ptr<Source> open_archived_folders(std::unique_ptr<ArchiveReader> reader);

}  // namespace tuppence
