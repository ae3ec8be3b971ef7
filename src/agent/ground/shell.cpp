#include "agent/ground/shell.h"

#include <unistd.h>

#include "agent/ground/variables.h"
#include "base/folder.h"
#include "base/text.h"

namespace tuppence {

std::optional<fs::path> find_program(std::string_view name, std::string_view search_path) {
  for (const std::string_view folder : split(search_path, ':')) {
    const fs::path path = fs::path(folder) / name;
    if (path.is_absolute() && ::access(path.c_str(), X_OK) == 0 && !is_folder(path)) return path;
  }
  return std::nullopt;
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
