#include "dataset/sources/table_source.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "dataset/sources/table_columns.h"

namespace tuppence {
namespace {

using Line = SourceTable::Line;

class TableSource final : public Source {
 public:
  TableSource(SourceTable table, const SourceFile& manifest)
      : table_(std::move(table)),
        name_(manifest.address()),
        folder_(name_.substr(0, name_.rfind('/') + 1)),
        labels_(table_.lines.size(), kNoLabel),
        facts_{.warnings = std::move(table_.warnings)} {}

  Result<> prepare(const std::vector<std::string>& classes) {
    roles_ = TRY(at(name_, find_column_roles(table_, [&](const std::string& cell) -> Result<bool> {
                      return TRY(finder_.find(address_of(cell))).has_value();
                    })));
    is_remote_ = roles_.path && std::ranges::any_of(table_.lines, [&](const Line& line) {
                   return is_store_address(address_of(line.cells[*roles_.path].value_or("")));
                 });
    if (!roles_.label) return {};

    labels_ = TRY(read_label_column(table_, *roles_.label, classes).map_error([&](Error error) {
      error.message = name_ + ":" + error.message;
      return error;
    }));
    for (const Label& label : std::set(labels_.begin(), labels_.end())) {
      if (const auto* name = std::get_if<std::string>(&label)) facts_.classes.push_back(*name);
    }
    return {};
  }

  Result<std::optional<SourceItem>> next() override {
    if (given_ == table_.lines.size()) return std::nullopt;
    Line line = std::move(table_.lines[given_]);
    const std::string place = fmt::format("{}:{}", name_, line.number);
    auto item = item_of(std::move(line), labels_[given_++]);
    if (!item && item.error().kind == ErrorKind::kFailed) return item.error();
    if (!item) item = SourceItem::refused(place, item.error());
    item->progress = given_;
    return *std::move(item);
  }

  [[nodiscard]] SourceFacts facts(const std::set<Label>& /*labels*/) const override {
    return facts_;
  }
  [[nodiscard]] std::uint64_t total_progress() const override { return table_.lines.size(); }
  [[nodiscard]] bool loads_remotely() const override { return is_remote_; }

 private:
  struct FileField {
    DataField field;
    SourceFile file;
  };

  [[nodiscard]] std::string address_of(const std::string& cell) const {
    std::string path = key_of_path(cell);
    if (path.starts_with('/') || path.find("://") != std::string::npos) return path;
    if (!is_store_address(folder_)) return folder_ + path;
    const auto bucket = folder_.find("://") + 3;
    return folder_.substr(0, bucket) +
           fs::path(folder_.substr(bucket) + path).lexically_normal().native();
  }

  [[nodiscard]] std::uint64_t stamp_of(const Line& line) const {
    std::uint64_t stamp = 0;
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      if (!line.cells[i]) continue;
      stamp += Random{checksum(table_.columns[i].name), checksum(*line.cells[i])}.next();
    }
    return stamp;
  }

  /// A line's number would not do for a key: adding another manifest would replace its sample.
  [[nodiscard]] std::string key_of(const Line& line) const {
    for (const auto& column : {roles_.key, roles_.path}) {
      if (column && line.cells[*column]) return key_of_path(*line.cells[*column]);
    }
    return fmt::format("{:016x}", stamp_of(line));
  }

  /// A remote file is not looked up, which would double the requests.
  Result<SourceFile> file_at(const std::string& address) {
    SourceFile file = TRY(finder_.name(address));
    if (file.store->is_remote()) return file;
    file.info = file.store->find(file.info.key).value_or(std::nullopt).value_or(file.info);
    return file;
  }

  Result<SourceItem> item_of(Line line, const Label& label) {
    if (roles_.path && !line.cells[*roles_.path]) return bad_input("the line names no picture");
    Sample sample{key_of(line), label};
    SourceItem item{.path = sample.key, .stamp = stamp_of(line) + label.index()};
    std::vector<FileField> files;
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      if (!line.cells[i]) continue;
      const auto& [name, type] = table_.columns[i];
      item.stamp = Random{item.stamp, static_cast<std::uint64_t>(type)}.next();
      if (const auto found = roles_.files.find(i); found != roles_.files.end()) {
        files.push_back({found->second, TRY(file_at(address_of(*line.cells[i])))});
        item.stamp ^= files.back().file.stamp();
        item.size += files.back().file.info.size;
      } else if (i != roles_.key && i != roles_.label) {
        sample.values.push_back({unreserved_field_name(name), type, *std::move(line.cells[i])});
      }
    }
    item.load = [sample = std::move(sample), files = std::move(files),
                 size = item.size]() mutable -> Result<Sample> {
      TRY(check_sample_size(size));
      for (const auto& [field, file] : files) {
        sample.values.push_back({field.name, field.type, TRY(file.read())});
      }
      return std::move(sample);
    };
    return item;
  }

  SourceTable table_;
  std::string name_;
  std::string folder_;
  std::vector<Label> labels_;
  SourceFacts facts_;
  FileFinder finder_;
  ColumnRoles roles_;
  bool is_remote_ = false;
  std::size_t given_ = 0;
};

}  // namespace

Result<std::unique_ptr<Source>> open_table_source(SourceTable table, const SourceFile& manifest,
                                                  const std::vector<std::string>& classes) {
  auto source = std::make_unique<TableSource>(std::move(table), manifest);
  TRY(source->prepare(classes));
  return source;
}

}  // namespace tuppence
