// What the commands that write a dataset version have in common.
#pragma once

#include <vector>

#include "base/json_fwd.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "dataset/write/packer.h"

namespace tuppence {

/// `own`, and then the options for reading a source.
std::vector<Parameter> with_source_parameters(std::vector<Parameter> own);

/// `bar` must outlive the options.
Result<PackOptions> read_pack_options(const Arguments& arguments, ProgressBar& bar);

/// Prints the warnings, the skipped files and what was shrunk, and gives the JSON.
Json report_published(const Published& published);

}  // namespace tuppence
