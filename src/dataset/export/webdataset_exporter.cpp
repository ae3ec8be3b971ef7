// Numbered tar shards, as the webdataset package reads them.

#include <algorithm>

#include <archive.h>
#include <archive_entry.h>

#include "base/text.h"
#include "dataset/export/exporter.h"
#include "dataset/format/record.h"
#include "dataset/sources/webdataset.h"
#include "image/picture_format.h"

namespace tuppence {
namespace {

constexpr Bytes kShardSize = megabytes(200);

/// A tar file in memory. GNU's kind takes names of any length, as the bytes that they are.
class TarWriter {
 public:
  TarWriter() {
    archive_write_set_format_gnutar(handle_.get());
    archive_write_open(handle_.get(), &bytes_, nullptr, append, nullptr);
  }

  [[nodiscard]] Bytes size() const { return {bytes_.size()}; }

  Result<> add(const std::string& path, std::string_view content) {
    const std::unique_ptr<archive_entry, Free> entry(archive_entry_new());
    archive_entry_copy_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(content));
    if (archive_write_header(handle_.get(), entry.get()) == ARCHIVE_OK &&
        archive_write_data(handle_.get(), content.data(), content.size()) >= 0) {
      return {};
    }
    return failure("cannot put {} in a tar file", path);
  }

  const std::string& finish() {
    archive_write_close(handle_.get());
    return bytes_;
  }

 private:
  struct Free {
    void operator()(archive* handle) const { archive_write_free(handle); }
    void operator()(archive_entry* entry) const { archive_entry_free(entry); }
  };

  static la_ssize_t append(archive* /*handle*/, void* bytes, const void* more, std::size_t size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
    return static_cast<la_ssize_t>(size);
  }

  std::string bytes_;
  std::unique_ptr<archive, Free> handle_{archive_write_new()};
};

class WebDatasetExporter final : public Exporter {
 public:
  WebDatasetExporter(const Manifest& manifest, Store& destination)
      : manifest_(manifest), destination_(destination) {}

  Result<> add(const std::vector<ExportedSample>& samples) override {
    for (const ExportedSample& sample : samples) {
      if (!tar_) tar_ = std::make_unique<TarWriter>();
      TRY(add_members(sample));
      if (tar_->size() >= kShardSize) TRY(end_shard());
    }
    return {};
  }

  /// The list is written even if it is empty, as it also marks the shards as WebDataset's.
  Result<std::vector<std::string>> finish() override {
    if (tar_) TRY(end_shard());
    TRY(destination_.put(kClassListFile, join(manifest_.classes, "\n") + "\n"));
    return {};
  }

 private:
  Result<> add_members(const ExportedSample& sample) {
    auto [stem, extension] = split_picture_name(safe_path(sample.key), sample.stored.record);
    std::replace(stem.begin() + (stem.rfind('/') + 1), stem.end(), '.', '_');
    stem = names_.claim(stem);

    std::string key_by_name = stem;
    for (const DataField& field : manifest_.fields) {
      const auto value = find_value(sample.stored.record, field_tag(field.name));
      if (!value) continue;
      if (!field.is_main_image()) {
        TRY(tar_->add(stem + "." + file_extension_of(field, value->bytes), value->bytes));
        continue;
      }
      if (extension.empty())
        extension = fmt::format(".{}", picture_extension(value->bytes).value_or("bin"));
      key_by_name += extension;
      TRY(tar_->add(key_by_name, value->bytes));
    }
    if (sample.stored.label >= 0) {
      TRY(tar_->add(stem + "." + kLabelMember, std::to_string(sample.stored.label)));
    }
    return key_by_name == sample.key ? Result<>() : tar_->add(stem + "." + kKeyMember, sample.key);
  }

  Result<> end_shard() {
    TRY(destination_.put(fmt::format("shard-{:06}.tar", shards_++), tar_->finish()));
    tar_.reset();
    return {};
  }

  const Manifest& manifest_;
  Store& destination_;
  std::unique_ptr<TarWriter> tar_;
  int shards_ = 0;
  UniqueNames names_;
};

}  // namespace

std::unique_ptr<Exporter> webdataset_exporter(const Manifest& manifest, Store& destination) {
  return std::make_unique<WebDatasetExporter>(manifest, destination);
}

}  // namespace tuppence
