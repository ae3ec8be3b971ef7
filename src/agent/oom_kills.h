// Under cgroup v1, and on some clusters under v2, the kernel kills only the largest process of a
// container that is out of memory. The container lives on, so its cluster reports nothing.
#pragma once

namespace tuppence {

/// Whether the kernel has killed a process for lack of memory, in the container that this runs in.
bool container_had_oom_kill();

}  // namespace tuppence
