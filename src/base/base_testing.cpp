#include "base/base_testing.h"

#include <fcntl.h>

#include "base/folder.h"
#include "base/random.h"

namespace tuppence {

ScratchFolder::ScratchFolder()
    : path_(resolve_path(fs::temp_directory_path()) / ("tuppence-test-" + random_hex(12))) {
  must(make_folder(path_));
}

ScratchFolder::~ScratchFolder() { ignore(remove_tree(path_)); }

void ScratchFolder::write(const fs::path& relative, std::string_view content) const {
  must(make_folder((path_ / relative).parent_path()));
  must(must(File::open(path_ / relative, O_WRONLY | O_CREAT | O_TRUNC)).write(content));
}

}  // namespace tuppence
