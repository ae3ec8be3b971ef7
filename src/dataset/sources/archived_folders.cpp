#include "dataset/sources/archived_folders.h"

#include <utility>

#include "base/text.h"

namespace tuppence {
namespace {

/// "a/b/" for "a/b/c.jpg".
std::string folder_of(std::string_view path) {
  return class_of_folder(path.substr(0, path.rfind('/') + 1));
}

/// The name that follows `root` in `folder`, or an empty one.
std::string child_of(std::string_view root, std::string_view folder) {
  if (!folder.starts_with(root)) return "";
  return std::string(split(folder.substr(root.size()), '/').front());
}

/// The first folder that branches into several with pictures, or else the one above them all.
std::string root_of_classes(const std::set<Label>& folders) {
  std::string root;
  std::optional<std::string> above_first_pictures;
  while (true) {
    std::set<std::string> children;
    for (const Label& folder : folders) {
      children.insert(child_of(root, std::get<std::string>(folder)));
    }
    children.erase("");
    if (children.size() > 1) return root;
    if (children.empty()) return above_first_pictures.value_or("");
    const std::string next = root + *children.begin() + "/";
    if (!above_first_pictures && folders.contains(next)) above_first_pictures = root;
    root = next;
  }
}

class ArchivedFolders final : public Source {
 public:
  explicit ArchivedFolders(std::unique_ptr<ArchiveReader> reader) : reader_(std::move(reader)) {}

  Result<std::optional<SourceItem>> next() override {
    while (auto member = TRY(reader_->next())) {
      if (!member->is_folder) return item_of(*std::move(member));
      if (member->content) folders_.insert(folder_of(member->path + "/"));
    }
    return std::nullopt;
  }

  /// Each provisional label is the folder that the picture is in.
  [[nodiscard]] SourceFacts facts(const std::set<Label>& labels) const override {
    const std::string root = root_of_classes(labels);
    const bool has_classes = labels.size() > (labels.contains("") ? 1 : 0);
    SourceFacts facts;
    for (const Label& label : labels) {
      const std::string name = child_of(root, std::get<std::string>(label));
      const std::int32_t outside = has_classes ? kRemovedLabel : kNoLabel;
      facts.meanings[label] = name.empty() ? Label(outside) : name;
    }
    std::set<std::string> classes;
    for (const std::string& folder : folders_) classes.insert(child_of(root, folder));
    classes.erase("");
    if (has_classes) facts.classes.assign(classes.begin(), classes.end());
    return facts;
  }

  [[nodiscard]] std::uint64_t total_progress() const override { return reader_->total_progress(); }

 private:
  SourceItem item_of(ArchiveMember member) {
    const std::vector<SourceFile>& archives = reader_->archives();
    if (member.content && archives.size() > 1 && !contains(member.path, '/')) {
      member.path =
          archive_stem(archives[member.archive].info.key).value_or("") + "/" + member.path;
    }
    if (member.content) folders_.insert(folder_of(member.path));
    SourceItem item{member.path,
                    member.stamp(),
                    {member.content ? member.content->size() : 0},
                    member.progress};
    item.load = [member = std::move(member)]() mutable -> Result<Sample> {
      Sample sample{member.path, folder_of(member.path)};
      sample.values.push_back({kImageField, FieldType::kImage, TRY(std::move(member.content))});
      return sample;
    };
    return item;
  }

  std::unique_ptr<ArchiveReader> reader_;
  std::set<std::string> folders_;
};

}  // namespace

std::unique_ptr<Source> open_archived_folders(std::unique_ptr<ArchiveReader> reader) {
  return std::make_unique<ArchivedFolders>(std::move(reader));
}

}  // namespace tuppence
