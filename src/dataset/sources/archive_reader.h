// The members of tar and zip archives, one after another. Nothing is unpacked to disk.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dataset/sources/source_file.h"

namespace tuppence {

struct ArchiveMember {
  std::string path;
  bool is_folder = false;
  bool is_in_zip = false;
  std::size_t archive = 0;     ///< Its place in the list.
  std::uint64_t progress = 0;  ///< Megabytes of all the archives.

  /// An error if it is damaged, a link, too large, or would lie outside the archive's own folder.
  /// Damage that ends an archive comes as a last member, under the archive's name.
  Result<std::string> content;

  [[nodiscard]] std::uint64_t stamp() const;
};

/// Goes by the first 512 bytes.
bool looks_like_archive(std::string_view head);

/// "train" for "a/train.tar.gz". Nothing unless it is named like an archive.
std::optional<std::string> archive_stem(std::string_view path);

/// Passes over litter. An error means that the store could not be read.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::vector<SourceFile> archives);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;
  ~ArchiveReader();

  [[nodiscard]] const std::vector<SourceFile>& archives() const { return archives_; }
  [[nodiscard]] std::uint64_t total_progress() const;

  /// The member that `next` would give after `skipped` others. Null if there is none.
  Result<const ArchiveMember*> peek(std::size_t skipped = 0);
  Result<std::optional<ArchiveMember>> next();

 private:
  class OpenArchive;

  std::vector<SourceFile> archives_;
  std::size_t finished_ = 0;
  Bytes finished_bytes_;
  std::unique_ptr<OpenArchive> open_;
  std::deque<ArchiveMember> ahead_;
};

}  // namespace tuppence
