// A folder on this machine or another, with the few operations that copying between two needs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json_fwd.h"
#include "base/units.h"

namespace tuppence {

struct DiskEntry {
  enum class Kind : std::uint8_t { kFile, kFolder, kLink };

  std::string path;
  Kind kind = Kind::kFile;
  Bytes size;
  bool executable = false;
  Time modified;
  std::string target;  ///< Of a link.
};

struct FilePiece {
  std::string path;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

TUPPENCE_HAS_JSON(DiskEntry);
TUPPENCE_HAS_JSON(FilePiece);

/// Paths are relative to its root, and cannot leave it. Calls block, and can be repeated.
class Disk {
 public:
  virtual ~Disk() = default;

  /// All that is under `folder`, by paths relative to that. Links are not followed.
  virtual Result<std::vector<DiskEntry>> describe(const std::string& folder) = 0;

  /// Those of the paths at which there is nothing.
  virtual Result<std::vector<std::string>> missing(const std::vector<std::string>& paths) = 0;

  /// `bytes` are those of all the pieces in a row. Writing at offset 0 begins a file anew, and
  /// makes its parents.
  virtual Result<std::string> read(const std::vector<FilePiece>& pieces) = 0;
  virtual Result<> write(const std::vector<FilePiece>& pieces, std::string_view bytes) = 0;

  /// Gives written files their permissions and times, makes folders and links, and waits for the
  /// disk. The entries are relative to `folder`.
  virtual Result<> finish(const std::string& folder, const std::vector<DiskEntry>& entries) = 0;

  /// Renames each of `names` from one folder into the other, in place of any file that is there.
  virtual Result<> move(const std::string& from, const std::string& to,
                        const std::vector<std::string>& names) = 0;

  virtual Result<> remove(const std::string& path) = 0;
};

}  // namespace tuppence
