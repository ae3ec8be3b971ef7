#include "agent/ground/shell.h"

#include "agent/ground/variables.h"
#include "node/child.h"

namespace tuppence {

std::optional<fs::path> find_program(std::string_view name, std::string_view search_path) {
  const Environment environment{{"PATH", std::string(search_path)}};
  return find_program(std::string(name), environment);
}

Launch shell_launch(const char* options, const std::string& script, const Environment& environment,
                    const fs::path& folder) {
  const std::string search_path = "/bin:/usr/bin:" + value_of(environment, "PATH");
  const fs::path shell = find_program("bash", search_path).value_or("/bin/sh");
  return {.program = shell,
          .arguments = {shell.filename(), options, "--", script},
          .environment = environment,
          .folder = folder};
}

}  // namespace tuppence
