#include "agent/ground/python_package.h"

#include <fcntl.h>

#include "agent/ground/resident.h"
#include "base/folder.h"
#include "base/random.h"

namespace tuppence {
namespace {

/// PYTHONPATH comes before site-packages, so this moves the package to the end and imports anew.
constexpr std::string_view kFallback = R"(import os
import sys

here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [path for path in sys.path if os.path.abspath(path) != here]
sys.path.append(os.path.dirname(here))
del sys.modules[__name__]
__import__(__name__)
)";

Result<> write_out(const fs::path& path, std::string_view content) {
  constexpr std::size_t kStep = 1 << 20;
  TRY(make_folder(path.parent_path()));
  const File file = TRY(File::open(path, O_WRONLY | O_CREAT | O_EXCL));
  for (std::size_t at = 0; at < content.size(); at += kStep) {
    TRY(file.write(content.substr(at, kStep)));
    if (content.size() > kStep) shed_executable_pages();
  }
  return {};
}

Result<> write_all(const PythonPackage& package, const fs::path& folder) {
  for (const auto& [path, content] : package.files) {
    TRY(write_out(folder / "tuppence" / path, content));
  }
  TRY(write_out(folder / kFallbackFolder / "tuppence.py", kFallback));
  return sync_tree(folder);
}

}  // namespace

Result<fs::path> unpack(const PythonPackage& package, const fs::path& node_folder) {
  fs::path folder = node_folder / "python" / package.digest;
  if (path_exists(folder)) return folder;
  const fs::path draft = folder.parent_path() / (".draft-" + random_hex(16));
  const auto moved = write_all(package, draft).and_then([&] { return move_path(draft, folder); });
  ignore(remove_tree(draft));
  if (moved || path_exists(folder)) return folder;  // Another agent may have been quicker.
  return moved.error().at("cannot unpack the Python package");
}

}  // namespace tuppence
