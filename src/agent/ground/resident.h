// Keeps the agent small.
#pragma once

namespace tuppence {

/// Lets go of the pages of the executable that have been read so far, which would count as our
/// memory for the rest of the job. Those that are needed again come back from the page cache.
void shed_executable_pages();

}  // namespace tuppence
