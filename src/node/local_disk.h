// The Disk that is a folder of this machine.
#pragma once

#include <utility>

#include "node/disk.h"

namespace tuppence {

/// Is safe from any thread.
class LocalDisk final : public Disk {
 public:
  explicit LocalDisk(fs::path root) : root_(std::move(root)) {}

  Result<std::vector<DiskEntry>> describe(const std::string& folder) override;
  Result<std::vector<std::string>> missing(const std::vector<std::string>& paths) override;
  Result<std::string> read(const std::vector<FilePiece>& pieces) override;
  Result<> write(const std::vector<FilePiece>& pieces, std::string_view bytes) override;
  Result<> finish(const std::string& folder, const std::vector<DiskEntry>& entries) override;
  Result<> move(const std::string& from, const std::string& to,
                const std::vector<std::string>& names) override;
  Result<> remove(const std::string& path) override;

  /// Refuses a path that leaves the root.
  [[nodiscard]] Result<fs::path> locate(const fs::path& path) const;

 private:
  fs::path root_;
};

}  // namespace tuppence
