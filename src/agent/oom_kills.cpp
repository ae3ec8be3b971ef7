#include "agent/oom_kills.h"

#include "base/file.h"
#include "base/text.h"

namespace tuppence {

bool container_had_oom_kill() {
  for (const char* path :
       {"/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"}) {
    const std::string counters = read_file(path).value_or("");
    for (const std::string_view line : split(counters, '\n')) {
      if (line.starts_with("oom_kill ")) return line != "oom_kill 0";
    }
  }
  return false;
}

}  // namespace tuppence
