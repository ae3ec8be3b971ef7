// How long work on a dataset tells its caller how far it has come.
#pragma once

#include <cstdint>
#include <functional>

namespace tuppence {

/// Is called on the caller's own thread.
using ReportProgress = std::function<void(std::uint64_t done, std::uint64_t total)>;

inline void report_nothing(std::uint64_t /*done*/, std::uint64_t /*total*/) {}

}  // namespace tuppence
