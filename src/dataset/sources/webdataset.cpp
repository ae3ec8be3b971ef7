#include "dataset/sources/webdataset.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace tuppence {
namespace {

using Members = std::vector<ArchiveMember>;

std::string_view stem_of(std::string_view path) {
  return path.substr(0, path.find('.', path.rfind('/') + 1));
}

std::string extension_of(std::string_view path) {
  return to_lower(path.substr(std::min(path.size(), stem_of(path).size() + 1)));
}

bool is_picture(std::string_view path) {
  return type_by_extension(extension_of(path)) == FieldType::kImage;
}

bool is_plain_picture(std::string_view path) {
  return is_picture(path) && !contains(extension_of(path), '.');
}

/// Of "1.png" and "1.jpg", the PNG is the mask. "1.seg.png" never is the main picture.
const ArchiveMember* main_picture(const Members& members) {
  const ArchiveMember* main = nullptr;
  for (const ArchiveMember& member : members) {
    const bool is_jpeg = extension_of(member.path).starts_with('j');
    if (is_plain_picture(member.path) && (main == nullptr || is_jpeg)) main = &member;
  }
  return main;
}

/// Those of the first files, as many as are worth holding in memory.
Result<std::vector<std::string>> first_paths(ArchiveReader& reader) {
  constexpr std::size_t kEnough = 32;
  std::vector<std::string> paths;
  Bytes held;
  for (std::size_t i = 0; paths.size() < kEnough && held < megabytes(200); ++i) {
    const ArchiveMember* member = TRY(reader.peek(i));
    if (member == nullptr) break;
    if (member->is_folder || !member->content) continue;
    paths.push_back(member->path);
    held.count += member->content->size();
  }
  return paths;
}

/// As in "train-0001.tar", and unlike ImageNet's "n01440764.tar", which is a class.
bool is_named_like_a_shard(std::string_view path) {
  const std::string stem = archive_stem(path).value_or("");
  const auto mark = stem.find_last_not_of("0123456789");
  return mark != std::string::npos && stem[mark] == '-' && stem.size() > mark + 2;
}

Result<Label> parse_label(std::string_view text, const std::vector<std::string>& classes) {
  const auto number = parse_number<std::int64_t>(trim(text));
  if (!number) return trim(text).empty() ? Label(kNoLabel) : class_of_folder(trim(text));
  if (classes.empty() || *number < 0) return label_from_number(*number);
  if (*number < std::ssize(classes)) return classes[*number];
  return bad_input("its label is {}, but {} names only {}", *number, kClassListFile,
                   classes.size());
}

Result<Sample> sample_of(Members members, bool needs_picture,
                         const std::vector<std::string>& classes) {
  const ArchiveMember* picture = main_picture(members);
  Sample sample{.key = std::string(picture != nullptr ? picture->path : stem_of(members[0].path))};
  for (ArchiveMember& member : members) {
    std::string bytes = TRY(std::move(member.content));
    const std::string extension = extension_of(member.path);
    if (extension == kLabelMember) {
      sample.label = TRY(parse_label(bytes, classes));
    } else if (extension == kKeyMember) {
      sample.key = std::move(bytes);
    } else {
      sample.values.push_back({&member == picture ? kImageField : unreserved_field_name(extension),
                               type_by_extension(extension), std::move(bytes)});
    }
  }
  if (needs_picture && picture == nullptr) return bad_input("it has no picture, unlike the others");
  return sample;
}

class WebDataset final : public Source {
 public:
  WebDataset(std::unique_ptr<ArchiveReader> reader, std::vector<std::string> classes)
      : reader_(std::move(reader)),
        classes_(std::move(classes)),
        classes_stamp_(checksum(join(classes_, "\n"))) {}

  Result<std::optional<SourceItem>> next() override {
    if (!has_pictures_) {
      has_pictures_ = std::ranges::any_of(TRY(first_paths(*reader_)), is_plain_picture);
    }
    Members members;
    SourceItem item{.stamp = classes_stamp_};
    while (const ArchiveMember* member = TRY(reader_->peek())) {
      if (!members.empty() && (member->archive != members[0].archive ||
                               stem_of(member->path) != stem_of(members[0].path))) {
        break;
      }
      ArchiveMember taken = *TRY(reader_->next());
      if (taken.is_folder) continue;
      item.stamp = Random{item.stamp, taken.stamp()}.next();
      item.size.count += taken.content ? taken.content->size() : 0;
      item.progress = taken.progress;
      if (const auto fits = check_sample_size(item.size); !fits) taken.content = fits.error();
      members.push_back(std::move(taken));
    }
    if (members.empty()) return std::nullopt;
    const ArchiveMember* picture = main_picture(members);
    item.path = (picture != nullptr ? *picture : members[0]).path;
    if (picture != nullptr && !*has_pictures_) {
      return bad_input("{} is a picture, and the first samples of this WebDataset had none",
                       item.path)
          .with_remedy("If it is an archive of class folders, give --format archive.");
    }
    item.load = [this, members = std::move(members)]() mutable {
      return sample_of(std::move(members), *has_pictures_, classes_);
    };
    return item;
  }

  [[nodiscard]] SourceFacts facts(const std::set<Label>& /*labels*/) const override {
    return {.classes = classes_};
  }
  [[nodiscard]] std::uint64_t total_progress() const override { return reader_->total_progress(); }

 private:
  std::unique_ptr<ArchiveReader> reader_;
  std::vector<std::string> classes_;
  std::uint64_t classes_stamp_;
  std::optional<bool> has_pictures_;
};

}  // namespace

Result<bool> looks_like_webdataset(ArchiveReader& reader, bool has_class_list) {
  const ArchiveMember* first = TRY(reader.peek());
  if (first == nullptr || first->is_in_zip) return false;
  const std::vector<std::string> paths = TRY(first_paths(reader));
  const auto is_flat = [](std::string_view path) { return !contains(path, '/'); };
  if (is_named_like_a_shard(reader.archives().front().info.key) &&
      (has_class_list || std::ranges::all_of(paths, is_flat))) {
    return true;
  }
  const auto is_typed = [](std::string_view path) {
    return type_by_extension(extension_of(path)) != FieldType::kBytes;
  };
  if (std::ranges::none_of(paths, is_picture) && std::ranges::all_of(paths, is_typed)) return true;

  // "cat.0.jpg" and "cat.1.jpg" are no pair, and nor are "1.jpg" and "1.png".
  std::set<std::string_view> stems;
  std::set<std::string_view> paired;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const bool is_new = stems.insert(stem_of(paths[i])).second;
    if (is_new || stem_of(paths[i]) != stem_of(paths[i - 1])) continue;
    if (!is_picture(paths[i]) || !is_picture(paths[i - 1]) ||
        is_plain_picture(paths[i]) != is_plain_picture(paths[i - 1])) {
      paired.insert(stem_of(paths[i]));
    }
  }
  return !paired.empty() && paired.size() * 2 >= stems.size();
}

std::unique_ptr<Source> open_webdataset(std::unique_ptr<ArchiveReader> reader,
                                        std::vector<std::string> classes) {
  return std::make_unique<WebDataset>(std::move(reader), std::move(classes));
}

}  // namespace tuppence
