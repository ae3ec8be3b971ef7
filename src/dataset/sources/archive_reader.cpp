#include "dataset/sources/archive_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include <archive.h>
#include <archive_entry.h>

#include "base/text.h"
#include "dataset/sources/chunked_file.h"
#include "dataset/sources/source.h"
#include "dataset/sources/utf8_locale.h"

namespace tuppence {

using namespace std::string_view_literals;

class ArchiveReader::OpenArchive {
 public:
  explicit OpenArchive(SourceFile file) : input_(std::move(file)) {
    for (const auto support : {archive_read_support_format_tar, archive_read_support_format_zip,
                               archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
      support(handle_.get());
    }
    archive_read_set_format_option(handle_.get(), "tar", "read_concatenated_archives", "1");
    archive_read_set_callback_data(handle_.get(), this);
    archive_read_set_read_callback(handle_.get(), read);
    archive_read_set_seek_callback(handle_.get(), seek);
    is_broken_ = archive_read_open1(handle_.get()) != ARCHIVE_OK;
  }

  [[nodiscard]] std::uint64_t position() const { return position_; }

  Result<std::optional<ArchiveMember>> next() {
    if (has_ended_) return std::nullopt;
    archive_entry* entry = nullptr;
    const int status = is_broken_ ? ARCHIVE_FATAL : archive_read_next_header(handle_.get(), &entry);
    if (status == ARCHIVE_EOF && has_ended_well()) return std::nullopt;

    ArchiveMember member;
    has_ended_ = status != ARCHIVE_OK && status != ARCHIVE_WARN;
    if (has_ended_) {
      member.path = fs::path(input_.file().info.key).filename();
      member.content = bad_input("damaged archive ({}); the rest of it is lost", problem());
    } else {
      const char* path = archive_entry_pathname(entry);
      member.path = key_of_path(path == nullptr ? "" : path);
      member.is_folder = archive_entry_filetype(entry) == AE_IFDIR;
      member.is_in_zip = is_zip();
      member.content = content_of(entry, member);
    }
    if (store_error_) return *store_error_;
    return member;
  }

 private:
  struct Free {
    void operator()(archive* handle) const { archive_read_free(handle); }
  };

  bool is_zip() {
    return (archive_format(handle_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
  }

  /// A tar file ends in a few blocks of zeros. With none it was cut between two members, and with
  /// megabytes of them it is a download that had only taken its room.
  bool has_ended_well() {
    constexpr std::int64_t kLongestEnd = 2 << 20;
    const std::int64_t end =
        archive_filter_bytes(handle_.get(), 0) - archive_read_header_position(handle_.get());
    return is_zip() || (end > 0 && end < kLongestEnd);
  }

  Result<std::string> content_of(archive_entry* entry, const ArchiveMember& member) {
    if (member.path.starts_with('/') || contains(split(member.path, '/'), "..")) {
      return bad_input("its path leads outside the archive");
    }
    if (member.is_folder) return "";
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
      return bad_input("a link or a device, not an ordinary file");
    }
    TRY(check_sample_size({static_cast<std::uint64_t>(archive_entry_size(entry))}));

    // It grows with what is really there, as the size in the header may be false.
    std::string content;
    while (true) {
      const la_ssize_t count = archive_read_data(handle_.get(), piece_.data(), piece_.size());
      if (count == 0) return content;
      is_broken_ = count == ARCHIVE_FATAL;
      if (count < 0) return bad_input("cannot be unpacked ({})", problem());
      TRY(check_sample_size({content.size() + count}));
      content.append(piece_.data(), count);
    }
  }

  std::string problem() {
    const char* text = archive_error_string(handle_.get());
    return text == nullptr ? "it is cut short" : std::string(trim(text));
  }

  static la_ssize_t read(archive* /*handle*/, void* data, const void** bytes) {
    auto& self = *static_cast<OpenArchive*>(data);
    const auto piece = self.input_.read_from(self.position_);
    if (!piece) self.store_error_ = piece.error();
    if (!piece) return ARCHIVE_FATAL;
    *bytes = piece->data();
    self.position_ += piece->size();
    return std::ssize(*piece);
  }

  static la_int64_t seek(archive* /*handle*/, void* data, la_int64_t offset, int whence) {
    auto& self = *static_cast<OpenArchive*>(data);
    const auto size = static_cast<la_int64_t>(self.input_.file().info.size.count);
    if (whence == SEEK_CUR) offset += static_cast<la_int64_t>(self.position_);
    if (whence == SEEK_END) offset += size;
    if (offset < 0) return ARCHIVE_FATAL;
    self.position_ = offset;
    return offset;
  }

  ChunkedFile input_;
  std::uint64_t position_ = 0;
  std::optional<Error> store_error_;
  bool is_broken_ = false;
  bool has_ended_ = false;
  std::array<char, 1 << 16> piece_{};
  std::unique_ptr<archive, Free> handle_{archive_read_new()};
};

std::uint64_t ArchiveMember::stamp() const {
  return Random{checksum(path), content ? checksum(*content) : 0}.next();
}

bool looks_like_archive(std::string_view head) {
  constexpr std::size_t kTarMagicAt = 257;
  constexpr std::array kSignatures{"PK\3\4"sv, "PK\5\6"sv,      "\x1F\x8B"sv,
                                   "BZh"sv,    "\xFD\x37zXZ"sv, "\x28\xB5\x2F\xFD"sv};
  return (head.size() > kTarMagicAt && head.substr(kTarMagicAt).starts_with("ustar")) ||
         std::ranges::any_of(kSignatures, [&](auto start) { return head.starts_with(start); });
}

std::optional<std::string> archive_stem(std::string_view path) {
  const std::string name = fs::path(path).filename();
  for (const std::string_view end :
       {".tar", ".zip", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}) {
    if (to_lower(name).ends_with(end)) return name.substr(0, name.size() - end.size());
  }
  return std::nullopt;
}

ArchiveReader::ArchiveReader(std::vector<SourceFile> archives) : archives_(std::move(archives)) {}
ArchiveReader::~ArchiveReader() = default;

std::uint64_t ArchiveReader::total_progress() const {
  Bytes total;
  for (const SourceFile& archive : archives_) total += archive.info.size;
  return total.count / megabytes(1).count;
}

Result<const ArchiveMember*> ArchiveReader::peek(std::size_t skipped) {
  const Utf8Locale locale;
  while (ahead_.size() <= skipped && finished_ < archives_.size()) {
    const SourceFile& file = archives_[finished_];
    if (!open_) open_ = std::make_unique<OpenArchive>(file);
    auto member = TRY(open_->next());
    if (!member) {
      open_.reset();
      finished_bytes_ += file.info.size;
      ++finished_;
    } else if (!is_litter(member->path)) {
      const std::uint64_t position = std::min(open_->position(), file.info.size.count);
      member->archive = finished_;
      member->progress = (finished_bytes_.count + position) / megabytes(1).count;
      ahead_.push_back(*std::move(member));
    }
  }
  return ahead_.size() > skipped ? &ahead_[skipped] : nullptr;
}

Result<std::optional<ArchiveMember>> ArchiveReader::next() {
  if (TRY(peek()) == nullptr) return std::nullopt;
  ArchiveMember member = std::move(ahead_.front());
  ahead_.pop_front();
  return member;
}

}  // namespace tuppence
