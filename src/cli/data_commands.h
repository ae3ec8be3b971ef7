// What the data commands have in common.
#pragma once

#include <memory>
#include <string>

#include "cli/command.h"
#include "cli/terminal.h"
#include "dataset/format/manifest.h"
#include "dataset/progress.h"
#include "dataset/versions.h"

namespace tuppence {

inline constexpr Parameter kVersionParameter{Parameter::Kind::kRequired, "URI",
                                             "The dataset, with or without @version"};
inline constexpr Parameter kDatasetParameter{Parameter::Kind::kRequired, "URI", "The dataset"};

/// The store of the parameter URI, whichever version that names.
Result<std::unique_ptr<Store>> open_dataset_store(const Arguments& arguments);

struct NamedVersion {
  std::unique_ptr<Store> store;
  Version version;
};

/// The version that the parameter URI names. Its manifest is not read, and may be damaged.
Result<NamedVersion> find_named_version(const Arguments& arguments);

/// `bar` must outlive the result.
ReportProgress shown_on(ProgressBar& bar);

/// "image, boxes (array)".
std::string fields_text(const DataFields& fields);

/// "3 pictures shrunk to 512 pixels at quality 90".
std::string shrunk_text(const Manifest& manifest);

}  // namespace tuppence
