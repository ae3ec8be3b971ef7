#include "dataset/sources/class_folders.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace tuppence {
namespace {

bool is_loose(const ObjectInfo& file) { return !contains(file.key, '/'); }

auto class_then_folder_then_name(const ObjectInfo& file) {
  const std::string_view key = file.key;
  return std::tuple{key.substr(0, key.find('/')), key.substr(0, key.rfind('/')), key};
}

class ClassFolders final : public Source {
 public:
  explicit ClassFolders(FolderListing listing) : listing_(std::move(listing)) {
    facts_.skipped = std::move(listing_.skipped);
    if (!std::ranges::all_of(listing_.files, is_loose)) {
      for (const ObjectInfo& file : listing_.files) {
        if (is_loose(file)) facts_.skipped.push_back({file.key, kOutsideClassFolders});
      }
      std::erase_if(listing_.files, is_loose);
      for (const auto& name : listing_.top_folders) facts_.classes.push_back(class_of_folder(name));
    }
    std::ranges::sort(listing_.files, {}, class_then_folder_then_name);
  }

  Result<std::optional<SourceItem>> next() override {
    if (given_ == listing_.files.size()) return std::nullopt;
    const SourceFile file{listing_.store, listing_.files[given_++]};
    return SourceItem{file.info.key, file.stamp(), file.info.size, given_,
                      [file] { return load(file); }};
  }

  [[nodiscard]] SourceFacts facts(const std::set<Label>& /*labels*/) const override {
    return facts_;
  }
  [[nodiscard]] std::uint64_t total_progress() const override { return listing_.files.size(); }
  [[nodiscard]] bool loads_remotely() const override { return listing_.store->is_remote(); }

 private:
  static Result<Sample> load(const SourceFile& file) {
    TRY(check_sample_size(file.info.size));
    Sample sample{.key = file.info.key};
    if (!is_loose(file.info)) sample.label = class_of_folder(split(sample.key, '/').front());
    sample.values.push_back({kImageField, FieldType::kImage, TRY(file.read())});
    return sample;
  }

  FolderListing listing_;
  SourceFacts facts_;
  std::size_t given_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_class_folders(FolderListing listing) {
  return std::make_unique<ClassFolders>(std::move(listing));
}

}  // namespace tuppence
