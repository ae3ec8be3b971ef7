#include "dataset/sources/table_source.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "image/picture_format.h"

namespace tuppence {
namespace {

constexpr std::array<std::string_view, 2> kLabelColumns{"label", "class"};

using Line = SourceTable::Line;

class TableSource final : public Source {
 public:
  TableSource(SourceTable table, const SourceFile& manifest)
      : table_(std::move(table)),
        name_(manifest.address()),
        folder_(name_.substr(0, name_.rfind('/') + 1)) {}

  Result<> find_columns() {
    path_ = column_called(kPathColumns);
    key_ = column_called(std::array{"key"});
    if (path_ && path_ == key_ && !has_picture_extension(first_cell(*path_))) path_.reset();
    label_ = column_called(kLabelColumns);
    if (label_ && !holds_classes(*label_)) label_.reset();

    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      const std::string cell = first_cell(i);
      const FieldType type = type_by_extension(cell);
      const bool names_a_file = table_.columns[i].type == FieldType::kText && contains(cell, '.') &&
                                (type == FieldType::kImage || type == FieldType::kArray);
      if (i == path_) {
        is_remote_ = is_store_address(address_of(cell));
        files_[i] = {kImageField, FieldType::kImage};
      } else if (names_a_file && !path_ && type == FieldType::kImage) {
        return bad_input("{}: no column is called {}", name_, join(kPathColumns, ", "))
            .with_remedy("Rename '{}' to 'path'.", table_.columns[i].name);
      } else if (names_a_file && i != key_ && TRY(finder_.find(address_of(cell)))) {
        files_[i] = {unreserved_field_name(table_.columns[i].name), type};
      }
    }
    return {};
  }

  Result<> read_labels(const std::vector<std::string>& classes) {
    labels_.resize(table_.lines.size(), kNoLabel);
    if (!label_) return {};
    const std::set<std::string> given(classes.begin(), classes.end());
    const bool are_names = table_.columns[*label_].type == FieldType::kText ||
                           all_cells(*label_, [&](auto& cell) { return given.contains(cell); });
    std::set<std::string> names;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      const auto& cell = table_.lines[i].cells[*label_];
      if (cell && are_names) labels_[i] = *names.insert(*cell).first;
      if (!cell || are_names) continue;
      const double number = std::clamp(parse_number<double>(*cell).value_or(0), -1e15, 1e15);
      labels_[i] = TRY(at(place_of(table_.lines[i]), label_from_number(std::lround(number))));
    }
    facts_.classes.assign(names.begin(), names.end());
    if (const auto missing = std::ranges::count(labels_, Label(kNoLabel))) {
      facts_.warnings.push_back(fmt::format("{} without a label, which the loader gives as -1",
                                            count_of(missing, "line is", "lines are")));
    }
    return {};
  }

  Result<std::optional<SourceItem>> next() override {
    if (given_ == table_.lines.size()) return std::nullopt;
    Line line = std::move(table_.lines[given_]);
    const Label& label = labels_[given_++];
    const std::string place = place_of(line);
    auto item = item_of(std::move(line), label);
    if (!item && item.error().kind == ErrorKind::kFailed) return item.error();
    if (!item) item = SourceItem::refused(place, item.error());
    item->progress = given_;
    return *std::move(item);
  }

  [[nodiscard]] SourceFacts facts(const std::set<Label>& /*labels*/) const override {
    SourceFacts facts = facts_;
    if (keys_seen_.size() < keys_given_) {
      facts.warnings.push_back(
          fmt::format("{} the key of an earlier one; each is a sample",
                      count_of(keys_given_ - keys_seen_.size(), "line has", "lines have")));
    }
    return facts;
  }
  [[nodiscard]] std::uint64_t total_progress() const override { return table_.lines.size(); }
  [[nodiscard]] bool loads_remotely() const override { return is_remote_; }

 private:
  struct FileField {
    FieldValue value;
    SourceFile file;
  };

  template <class Names>
  [[nodiscard]] std::optional<std::size_t> column_called(const Names& names) const {
    for (const std::string_view name : names) {
      for (std::size_t i = 0; i < table_.columns.size(); ++i) {
        if (to_lower(table_.columns[i].name) == name) return i;
      }
    }
    return std::nullopt;
  }

  template <class Test>
  [[nodiscard]] bool all_cells(std::size_t column, const Test& test) const {
    return std::ranges::all_of(table_.lines, [&](const Line& line) {
      return !line.cells[column] || test(*line.cells[column]);
    });
  }

  [[nodiscard]] std::string first_cell(std::size_t column) const {
    for (const Line& line : table_.lines) {
      if (line.cells[column]) return *line.cells[column];
    }
    return "";
  }

  /// Whole numbers may be written as 3.0, as pandas does in a column that has gaps.
  [[nodiscard]] bool holds_classes(std::size_t column) const {
    const FieldType type = table_.columns[column].type;
    if (type != FieldType::kFloat) return type != FieldType::kJson;
    return all_cells(column, [](const std::string& cell) {
      const double number = parse_number<double>(cell).value_or(0);
      return number == std::floor(number);
    });
  }

  [[nodiscard]] std::string place_of(const Line& line) const {
    return fmt::format("{}:{}", name_, line.number);
  }

  [[nodiscard]] std::string address_of(const std::string& cell) const {
    const std::string path = key_of_path(cell);
    if (path.starts_with('/') || path.find("://") != std::string::npos) return path;
    if (!is_store_address(folder_)) return folder_ + path;
    const auto bucket = folder_.find("://") + 3;
    return folder_.substr(0, bucket) +
           fs::path(folder_.substr(bucket) + path).lexically_normal().native();
  }

  [[nodiscard]] std::string key_of(const Line& line) const {
    for (const auto& column : {key_, path_}) {
      if (column && line.cells[*column]) return key_of_path(*line.cells[*column]);
    }
    return std::to_string(given_ - 1);
  }

  /// A remote file is not looked up, which would double the requests.
  Result<SourceFile> file_at(const std::string& address) {
    SourceFile file = TRY(finder_.name(address));
    if (file.store->is_remote()) return file;
    file.info = file.store->find(file.info.key).value_or(std::nullopt).value_or(file.info);
    return file;
  }

  Result<SourceItem> item_of(Line line, const Label& label) {
    if (path_ && !line.cells[*path_]) return bad_input("the line names no picture");
    Sample sample{key_of(line), label};
    ++keys_given_;
    keys_seen_.insert(checksum(sample.key));
    SourceItem item{.path = sample.key};
    std::vector<FileField> files;
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      if (!line.cells[i]) continue;
      const auto& [name, type] = table_.columns[i];
      const std::string kind =
          fmt::format("{} {} {}", name, kFieldTypeNames.of(type), label.index());
      item.stamp = Random{item.stamp, checksum(kind), checksum(*line.cells[i])}.next();
      if (const auto found = files_.find(i); found != files_.end()) {
        files.push_back({found->second, TRY(file_at(address_of(*line.cells[i])))});
        item.stamp ^= files.back().file.stamp();
        item.size += files.back().file.info.size;
      } else if (i != key_ && i != label_) {
        sample.values.push_back({unreserved_field_name(name), type, *std::move(line.cells[i])});
      }
    }
    item.load = [sample = std::move(sample), files = std::move(files),
                 size = item.size]() mutable -> Result<Sample> {
      TRY(check_sample_size(size));
      for (auto& [value, file] : files) {
        value.bytes = TRY(file.read());
        sample.values.push_back(std::move(value));
      }
      return std::move(sample);
    };
    return item;
  }

  SourceTable table_;
  std::string name_;
  std::string folder_;
  FileFinder finder_;
  bool is_remote_ = false;

  std::optional<std::size_t> path_;
  std::optional<std::size_t> key_;
  std::optional<std::size_t> label_;
  std::map<std::size_t, FieldValue> files_;  ///< The columns that name files, and their fields.

  std::vector<Label> labels_;
  SourceFacts facts_;
  std::size_t given_ = 0;
  std::size_t keys_given_ = 0;
  std::unordered_set<std::uint64_t> keys_seen_;
};

}  // namespace

Result<std::unique_ptr<Source>> open_table_source(SourceTable table, const SourceFile& manifest,
                                                  const std::vector<std::string>& classes) {
  auto source = std::make_unique<TableSource>(std::move(table), manifest);
  TRY(source->find_columns());
  TRY(source->read_labels(classes));
  return source;
}

}  // namespace tuppence
