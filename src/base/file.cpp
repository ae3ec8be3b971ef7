#include "base/file.h"

#include <array>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"

namespace tuppence {
namespace {

/// Locks of an open file description, unlike flock(2), can be asked about without taking them.
flock whole_file_lock() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET}; }

/// Writes `content` durably to a hidden file beside `path`.
Result<fs::path> write_draft(const fs::path& path, std::string_view content, Readers readers) {
  fs::path draft = path.parent_path() / (".draft-" + random_hex(16));
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                readers == Readers::kOwnerOnly ? 0600 : 0666);
  if (descriptor < 0) return os_error("write", path.native());
  const File file(descriptor, path);
  const auto written = file.write(content).and_then([&] { return file.sync(); });
  if (written) return draft;
  ::unlink(draft.c_str());
  return written.error();
}

Result<> sync_parent(const fs::path& path) {
  return sync_path(path.has_parent_path() ? path.parent_path() : ".");
}

}  // namespace

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Result<File> File::open(const fs::path& path, int flags, unsigned mode) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, mode);
  if (descriptor < 0) return os_error("open", path.native());
  return File(descriptor, path);
}

Result<std::uint64_t> File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) return os_error("inspect", name_);
  return status.st_size;
}

Result<> File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  while (!buffer.empty()) {
    const auto count = TEMP_FAILURE_RETRY(
        ::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset)));
    if (count < 0) return os_error("read", name_);
    if (count == 0) return failure("{} is shorter than it should be", name_);
    offset += count;
    buffer = buffer.subspan(count);
  }
  return {};
}

void File::stop_blocking() const { ::fcntl(descriptor_, F_SETFL, O_NONBLOCK); }

Result<std::optional<std::string>> File::read_some() const {
  std::array<char, 1 << 16> buffer;
  const auto count = TEMP_FAILURE_RETRY(::read(descriptor_, buffer.data(), buffer.size()));
  if (count >= 0) return std::string(buffer.data(), count);
  if (errno == EAGAIN) return std::nullopt;
  return os_error("read", name_);
}

Result<std::string> File::read_to_end() const {
  std::string content;
  content.reserve(TRY(size()));
  while (true) {
    const auto part = TRY(read_some());
    if (!part || part->empty()) return content;
    content += *part;
  }
}

Result<> File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) return os_error("write", name_);
    bytes.remove_prefix(count);
  }
  return {};
}

Result<> File::sync() const {
  // EINVAL means that this file system has no such notion, as some have none for folders.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) return os_error("write", name_);
  return {};
}

Result<bool> File::try_lock() const {
  flock lock = whole_file_lock();
  if (::fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  return os_error("lock", name_);
}

Result<std::string> read_file(const fs::path& path) {
  return TRY(File::open(path, O_RDONLY)).read_to_end();
}

Result<> write_file(const fs::path& path, std::string_view content, Readers readers) {
  const fs::path draft = TRY(write_draft(path, content, readers));
  if (::rename(draft.c_str(), path.c_str()) == 0) return sync_parent(path);
  const Error error = os_error("write", path.native());
  ::unlink(draft.c_str());
  return error;
}

Result<bool> create_file(const fs::path& path, std::string_view content, Readers readers) {
  const fs::path draft = TRY(write_draft(path, content, readers));
  // NFS has hard links but no RENAME_NOREPLACE, and exFAT has it the other way round.
  const bool created = ::link(draft.c_str(), path.c_str()) == 0 ||
                       (errno != EEXIST && ::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD,
                                                       path.c_str(), RENAME_NOREPLACE) == 0);
  const int code = errno;
  ::unlink(draft.c_str());
  if (!created && code != EEXIST) return os_error("write", path.native(), code);
  TRY(sync_parent(path));
  return created;
}

Result<> sync_path(const fs::path& path) { return TRY(File::open(path, O_RDONLY)).sync(); }

Result<bool> is_locked(const fs::path& path) {
  const auto file = File::open(path, O_RDONLY);
  if (!file) return file.error().kind == ErrorKind::kNotFound ? Result<bool>(false) : file.error();
  flock lock = whole_file_lock();
  if (::fcntl(file->descriptor(), F_OFD_GETLK, &lock) != 0) return os_error("lock", path.native());
  return lock.l_type != F_UNLCK;
}

}  // namespace tuppence
