// An open file, and reading and writing whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace tuppence {

namespace fs = std::filesystem;

/// Owns a file descriptor. Children do not inherit it unless it is passed to them.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  /// `flags` and `mode` are those of open(2).
  static Result<File> open(const fs::path& path, int flags, unsigned mode = 0666);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] Result<std::uint64_t> size() const;

  /// Fills `buffer` from `offset`, and fails if the file ends first.
  [[nodiscard]] Result<> read_at(std::uint64_t offset, std::span<char> buffer) const;

  /// From now on, a read from this pipe or socket does not wait.
  void stop_blocking() const;

  /// What one read(2) gives: empty at the end, and nothing if it would have to wait.
  [[nodiscard]] Result<std::optional<std::string>> read_some() const;

  [[nodiscard]] Result<std::string> read_to_end() const;
  [[nodiscard]] Result<> write(std::string_view bytes) const;
  [[nodiscard]] Result<> sync() const;

  /// Takes the file's exclusive lock, unless it is held. The lock lasts until every process that
  /// shares this descriptor has closed it or died, so it tells truly whether they are alive.
  [[nodiscard]] Result<bool> try_lock() const;

 private:
  int descriptor_ = -1;
  std::string name_;
};

enum class Readers : std::uint8_t { kAnyone, kOwnerOnly };

Result<std::string> read_file(const fs::path& path);

/// Replaces the file in one step: after a crash it holds either the old content or the new.
Result<> write_file(const fs::path& path, std::string_view content,
                    Readers readers = Readers::kAnyone);

/// As write_file, but returns false and changes nothing if the file exists.
Result<bool> create_file(const fs::path& path, std::string_view content,
                         Readers readers = Readers::kAnyone);

/// Makes a file's content, or a folder's list of names, survive a power cut.
Result<> sync_path(const fs::path& path);

/// Whether someone holds the lock of File::try_lock. A missing file is not locked.
Result<bool> is_locked(const fs::path& path);

}  // namespace tuppence
