#include "control/home.h"

#include <sys/stat.h>

#include "base/folder.h"
#include "base/host.h"

namespace tuppence {

Result<Home> Home::locate() {
  if (const auto home = environment_variable("TUPPENCE_HOME")) return Home{resolve_path(*home)};
  if (const auto data = environment_variable("XDG_DATA_HOME")) {
    return Home{resolve_path(*data + "/tuppence")};
  }
  if (const auto user = environment_variable("HOME")) {
    return Home{resolve_path(*user + "/.local/share/tuppence")};
  }
  return bad_input("there is no home folder to keep state in").with_remedy("Set TUPPENCE_HOME.");
}

Result<> Home::prepare() const {
  if (const auto made = make_folder(path); !made) {
    return made.error().with_remedy("Set TUPPENCE_HOME to a folder that you can write to.");
  }
  for (const fs::path& folder : {server(), code(), attempts(), node(), jobs()}) {
    if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) {
      return os_error("make the folder", folder.native());
    }
  }
  return {};
}

}  // namespace tuppence
