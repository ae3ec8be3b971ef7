// Writes a dataset's samples out again, with their original bytes.
#pragma once

#include "base/names.h"
#include "dataset/dataset.h"
#include "dataset/progress.h"

namespace tuppence {

enum class ExportFormat : std::uint8_t { kFolder, kWebDataset };
inline constexpr auto kExportFormatNames = names_of<ExportFormat>("folder", "webdataset");

/// `destination` is a folder or a place in a store, and must be empty. Gives any warnings.
Result<std::vector<std::string>> export_dataset(const Dataset& dataset,
                                                std::string_view destination, ExportFormat format,
                                                const ReportProgress& on_progress);

}  // namespace tuppence
