// Samples that a manifest file lists, one to a line.
#pragma once

#include "dataset/sources/source.h"
#include "dataset/sources/source_file.h"
#include "dataset/sources/table.h"

namespace tuppence {

/// Paths are relative to the manifest's own folder. `classes` are those that labels have to fit.
Result<std::unique_ptr<Source>> open_table_source(SourceTable table, const SourceFile& manifest,
                                                  const std::vector<std::string>& classes);

}  // namespace tuppence
