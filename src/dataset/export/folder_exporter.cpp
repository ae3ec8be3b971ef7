// Class folders, as ImageFolder reads them. Other fields lie beside each picture.

#include <algorithm>
#include <set>

#include <fcntl.h>

#include "base/folder.h"
#include "base/tasks.h"
#include "base/text.h"
#include "dataset/export/exporter.h"
#include "dataset/format/record.h"
#include "dataset/write/classes.h"
#include "image/picture_format.h"

namespace tuppence {
namespace {

class FolderExporter final : public Exporter {
 public:
  FolderExporter(const Manifest& manifest, Store& destination)
      : fields_(manifest.fields), destination_(destination) {
    UniqueNames names;
    // Padded, numbers sort as their values do.
    const std::size_t digits = are_own_numbers(manifest.classes) && !manifest.classes.empty()
                                   ? manifest.classes.back().size()
                                   : 0;
    for (std::string name : manifest.classes) {
      if (name.size() < digits) name.insert(0, digits - name.size(), '0');
      std::ranges::replace(name, '/', '_');
      class_folders_.push_back(names.claim(safe_path(name)));
    }
    is_class_folder_.insert(class_folders_.begin(), class_folders_.end());
  }

  Result<> add(const std::vector<ExportedSample>& samples) override {
    std::vector<OutputFile> files;
    for (const ExportedSample& sample : samples) list_files_of(sample, files);
    return try_parallel_for(files.size(), destination_.useful_threads(),
                            [&](std::size_t i) { return write(files[i]); });
  }

  /// A class without samples keeps its folder, or ImageFolder would number the rest otherwise.
  Result<std::vector<std::string>> finish() override {
    for (const std::string& folder : class_folders_) {
      if (!destination_.is_remote()) TRY(make_folder(fs::path(destination_.uri()) / folder));
    }
    if (!std::ranges::is_sorted(class_folders_)) {
      surprises_.insert("number the classes otherwise, as it sorts their names");
    }
    if (used_labels_.size() < class_folders_.size())
      surprises_.insert("find a class without samples");
    std::vector<std::string> warnings;
    if (class_folders_.empty()) return warnings;
    for (const std::string& surprise : surprises_)
      warnings.push_back("ImageFolder will " + surprise);
    return warnings;
  }

 private:
  struct OutputFile {
    std::string path;
    std::string_view bytes;
  };

  /// The folder is that of the sample's class as it is now, whichever its key has.
  [[nodiscard]] std::string path_of(const ExportedSample& sample) const {
    std::string path = safe_path(sample.key);
    if (sample.stored.label < 0) {  // Among classes, its folder would pass for one.
      if (!class_folders_.empty()) std::ranges::replace(path, '/', '_');
      return path;
    }
    const std::string& own = class_folders_[sample.stored.label];
    const auto parts = split(path, '/');
    const auto name = parts.end() - 1;
    auto folder = std::find(parts.begin(), name, own);
    if (folder == name) {
      folder = std::find_if(parts.begin(), name,
                            [&](std::string_view part) { return is_class_folder_.contains(part); });
    }
    return own + "/" +
           join(std::span(folder == name ? parts.begin() : folder + 1, parts.end()), "/");
  }

  void list_files_of(const ExportedSample& sample, std::vector<OutputFile>& files) {
    if (sample.stored.label >= 0) used_labels_.insert(sample.stored.label);
    auto [stem, extension] = split_picture_name(path_of(sample), sample.stored.record);
    stem = names_.claim(stem, fields_.size() == 1 ? extension : "");
    for (const DataField& field : fields_) {
      const auto value = find_value(sample.stored.record, field_tag(field.name));
      if (!value) continue;
      std::string end = extension;
      if (!field.is_main_image()) {
        end = "." + file_extension_of(field, value->bytes);
        if (end == extension) end.insert(0, "." + field.name);
      } else if (extension.empty() && (stem != sample.key || !contains(stem, '/'))) {
        end = fmt::format(".{}", picture_extension(value->bytes).value_or("bin"));
      }
      files.push_back({stem + end, value->bytes});
      if (field.type == FieldType::kImage &&
          field.is_main_image() != has_picture_extension(stem + end)) {
        surprises_.insert(field.is_main_image()
                              ? "pass over pictures whose names have no extension of one"
                              : "take the field '" + field.name + "' for samples");
      }
    }
  }

  /// A local store would wait for the disk at every file.
  [[nodiscard]] Result<> write(const OutputFile& file) const {
    if (destination_.is_remote()) return destination_.put(file.path, file.bytes);
    const fs::path path = fs::path(destination_.uri()) / file.path;
    TRY(make_folder(path.parent_path()));
    return TRY(File::open(path, O_WRONLY | O_CREAT | O_EXCL)).write(file.bytes);
  }

  const DataFields& fields_;
  Store& destination_;
  std::vector<std::string> class_folders_;
  std::set<std::string, std::less<>> is_class_folder_;
  UniqueNames names_;
  std::set<std::int32_t> used_labels_;
  std::set<std::string> surprises_;  ///< For a script that reads the folders with ImageFolder.
};

}  // namespace

std::unique_ptr<Exporter> folder_exporter(const Manifest& manifest, Store& destination) {
  return std::make_unique<FolderExporter>(manifest, destination);
}

}  // namespace tuppence
