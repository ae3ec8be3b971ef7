#include "dataset/sources/open_source.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "dataset/dataset.h"
#include "dataset/sources/archived_folders.h"
#include "dataset/sources/class_folders.h"
#include "dataset/sources/table_source.h"
#include "dataset/sources/webdataset.h"
#include "dataset/write/classes.h"
#include "image/picture_format.h"

namespace tuppence {
namespace {

using OpenedSource = Result<std::unique_ptr<Source>>;

/// Gives none unless the address has a range such as {000..127}.
std::vector<std::string> expand_range(const std::string& address) {
  constexpr std::uint64_t kMostShards = 1'000'000;
  const auto open = address.rfind('{');
  const auto dots = address.find("..", open);
  const auto close = address.find('}', dots);
  if (close == std::string::npos) return {};
  const auto first = parse_number<std::uint64_t>(address.substr(open + 1, dots - open - 1));
  const auto last = parse_number<std::uint64_t>(address.substr(dots + 2, close - dots - 2));
  if (!first || !last || *last - *first >= kMostShards) return {};

  std::vector<std::string> addresses(*last - *first + 1);
  for (std::uint64_t number = *first; std::string & expanded : addresses) {
    expanded = fmt::format("{}{:0{}}{}", address.substr(0, open), number++, dots - open - 1,
                           address.substr(close + 1));
  }
  return addresses;
}

OpenedSource open_archives(std::vector<SourceFile> archives, const SourceOptions& options) {
  const std::string first = archives.front().address();
  const auto list = TRY(FileFinder().find(first.substr(0, first.rfind('/') + 1) + kClassListFile));
  auto reader = std::make_unique<ArchiveReader>(std::move(archives));
  const bool is_webdataset = options.format ? options.format == SourceFormat::kWebDataset
                                            : TRY(looks_like_webdataset(*reader, list.has_value()));
  if (!is_webdataset) return open_archived_folders(std::move(reader));

  std::vector<std::string> classes;
  if (list) classes = TRY(parse_class_list(TRY(list->read()), list->address()));
  return open_webdataset(std::move(reader), std::move(classes));
}

Result<SourceFormat> format_of(const SourceFile& file) {
  std::string head(std::min<std::uint64_t>(file.info.size.count, 512), '\0');
  if (head.empty()) return bad_input("{} is empty", file.address());
  TRY(file.store->read(file.info.key, 0, head, {}));
  const std::string name = to_lower(file.info.key);
  if (name.ends_with(".xlsx") || name.ends_with(".xls") || name.ends_with(".ods")) {
    return bad_input("{} is a spreadsheet", file.address()).with_remedy("Save it as CSV.");
  }
  if (head.starts_with("PAR1")) {
    return bad_input("{} is a Parquet file", file.address())
        .with_remedy("Pack it from Python with tuppence.Writer, as examples/from_parquet.py does.");
  }
  if (looks_like_archive(head) || archive_stem(name)) return SourceFormat::kArchive;
  if (picture_extension(head) && has_picture_extension(name)) {
    return bad_input("{} is one picture", file.address()).with_remedy("Give its folder.");
  }
  // Past any byte-order mark, and the zero bytes of UTF-16.
  const auto start = std::ranges::find_if(head, [](char c) { return c > ' ' && c <= '~'; });
  const bool is_json =
      (start != head.end() && *start == '{') || name.ends_with(".json") || name.ends_with(".jsonl");
  return is_json ? SourceFormat::kJsonLines : SourceFormat::kCsv;
}

OpenedSource open_file(const SourceFile& file, const SourceOptions& options) {
  const SourceFormat format = options.format ? *options.format : TRY(format_of(file));
  if (format == SourceFormat::kFolder) return bad_input("{} is not a folder", file.address());
  if (format != SourceFormat::kCsv && format != SourceFormat::kJsonLines) {
    return open_archives({file}, options);
  }
  const auto read = format == SourceFormat::kCsv ? read_csv_manifest : read_json_lines;
  return open_table_source(TRY(read(TRY(file.read()), file.address())), file, options.classes);
}

OpenedSource open_folder(FolderListing listing, const SourceOptions& options) {
  std::vector<SourceFile> archives;
  bool has_pictures = false;
  for (const ObjectInfo& file : listing.files) {
    if (archive_stem(file.key)) archives.push_back({listing.store, file});
    has_pictures |= has_picture_extension(file.key);
  }
  const bool wants_archives =
      options.format ? options.format != SourceFormat::kFolder : !has_pictures && !archives.empty();
  if (!wants_archives) return open_class_folders(std::move(listing));
  if (archives.empty() || options.format == SourceFormat::kCsv ||
      options.format == SourceFormat::kJsonLines) {
    return bad_input("{} is a folder, and not of the format {}", listing.store->uri(),
                     kSourceFormatNames.of(*options.format));
  }
  return open_archives(std::move(archives), options);
}

}  // namespace

OpenedSource open_source(const std::string& address, const SourceOptions& options,
                         const std::string& destination) {
  FileFinder finder;
  if (const auto file = TRY(finder.find(address))) return open_file(*file, options);

  std::vector<SourceFile> archives;
  for (const std::string& one : expand_range(address)) {
    auto file = TRY(finder.find(one));
    if (!file) return not_found("{} does not exist", one);
    archives.push_back(*std::move(file));
  }
  if (!archives.empty()) return open_archives(std::move(archives), options);

  auto store = TRY(open_store(address));
  if (store->uri() == destination) {
    return bad_input("{} is the source itself", destination)
        .with_remedy("Give the dataset a folder of its own.");
  }
  return open_folder(TRY(list_source(std::move(store), destination)), options);
}

Result<std::vector<std::string>> read_classes(const std::string& address) {
  const auto file = TRY(FileFinder().find(address));
  auto classes = file ? TRY(parse_class_list(TRY(file->read()), address))
                      : TRY(Dataset::open(address))->manifest().classes;
  if (classes.empty()) return bad_input("{} has no classes", address);
  return classes;
}

}  // namespace tuppence
