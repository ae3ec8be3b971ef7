// Finds out what kind of source an address is.
#pragma once

#include "base/names.h"
#include "dataset/sources/source.h"

namespace tuppence {

enum class SourceFormat : std::uint8_t { kFolder, kCsv, kJsonLines, kArchive, kWebDataset };
inline constexpr auto kSourceFormatNames =
    names_of<SourceFormat>("folder", "csv", "jsonl", "archive", "webdataset");

struct SourceOptions {
  std::optional<SourceFormat> format;  ///< By default it is told by the content.
  std::vector<std::string> classes;    ///< Those that labels are meant to fit, if any.
};

/// `address` is local or in a store. It names a folder, a manifest, an archive, a folder of
/// archives, or several archives as in "train-{000..127}.tar". `destination` is no part of it.
Result<std::unique_ptr<Source>> open_source(const std::string& address,
                                            const SourceOptions& options,
                                            const std::string& destination);

/// From a text file with one on each line, or else from a dataset.
Result<std::vector<std::string>> read_classes(const std::string& address);

}  // namespace tuppence
