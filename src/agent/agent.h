// The process that runs one attempt on a node, and writes its journal. It needs no server.
//
// It is two processes, a guard and the agent proper, and both adopt orphans. Whichever of them is
// killed, the other ends the job's whole process tree. A job with a store has a third: courier.h.
#pragma once

#include "base/file.h"

namespace tuppence {

/// `journal` is open for appending, and its lock is held. Returns in both processes.
Result<> run_agent(const fs::path& attempt_folder, File journal);

}  // namespace tuppence
