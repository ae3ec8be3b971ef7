// Gets this executable onto a machine that has only a shell, once for each release, and starts it
// there as the porter.
#pragma once

#include <memory>
#include <string>

#include "provider/remote/site.h"

namespace tuppence {

/// Gives the porter's standard input and output.
Result<std::unique_ptr<Stream>> start_porter(const OpenShell& open_shell, const std::string& folder,
                                             const Patience& patience);

}  // namespace tuppence
