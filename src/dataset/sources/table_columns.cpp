#include "dataset/sources/table_columns.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace tuppence {
namespace {

std::optional<std::size_t> column_called(const SourceTable& table,
                                         std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (to_lower(table.columns[i].name) == name) return i;
    }
  }
  return std::nullopt;
}

/// Enough to tell what a column holds, though some of its files are missing.
std::vector<std::string> first_cells(const SourceTable& table, std::size_t column) {
  constexpr std::size_t kEnough = 20;
  std::vector<std::string> cells;
  for (auto line = table.lines.begin(); line != table.lines.end() && cells.size() < kEnough;
       ++line) {
    if (line->cells[column]) cells.push_back(*line->cells[column]);
  }
  return cells;
}

/// kImage or kArray if the column is named like such files.
std::optional<FieldType> type_of_files(const SourceTable& table, std::size_t column) {
  const std::vector<std::string> cells = first_cells(table, column);
  if (cells.empty() || !contains(cells.front(), '.')) return std::nullopt;
  const FieldType type = type_by_extension(cells.front());
  if (type != FieldType::kImage && type != FieldType::kArray) return std::nullopt;
  return type;
}

/// Whole numbers may be written as 3.0, as pandas does in a column that has gaps.
std::optional<std::int64_t> whole_number_in(const std::string& cell) {
  const double number = parse_number<double>(cell).value_or(0.5);
  if (number != std::floor(number)) return std::nullopt;
  return std::llround(std::clamp(number, -1e18, 1e18));
}

bool holds_classes(const SourceTable& table, std::size_t column) {
  const FieldType type = table.columns[column].type;
  if (type != FieldType::kFloat) return type != FieldType::kJson;
  return std::ranges::all_of(table.lines, [&](const SourceTable::Line& line) {
    return !line.cells[column] || whole_number_in(*line.cells[column]);
  });
}

bool has_misplaced_number(const std::vector<std::string>& classes) {
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (parse_number<std::size_t>(classes[i]).value_or(i) != i) return true;
  }
  return false;
}

}  // namespace

Result<ColumnRoles> find_column_roles(const SourceTable& table, const FileExists& exists) {
  constexpr std::array<std::string_view, 1> kKeyColumns{"key"};
  ColumnRoles roles{column_called(table, kPathColumns), column_called(table, kKeyColumns),
                    column_called(table, kLabelColumns)};
  if (roles.key && roles.path == roles.key &&
      type_of_files(table, *roles.key) != FieldType::kImage) {
    roles.path.reset();
  }
  if (roles.label && !holds_classes(table, *roles.label)) roles.label.reset();
  if (roles.path) roles.files[*roles.path] = {kImageField, FieldType::kImage};

  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto type = type_of_files(table, i);
    if (!type || i == roles.path || i == roles.key) continue;
    if (!roles.path && type == FieldType::kImage) {
      return bad_input("no column is called {}", join(kPathColumns, ", "))
          .with_remedy("Rename '{}' to 'path'.", table.columns[i].name);
    }
    for (const std::string& cell : first_cells(table, i)) {
      if (roles.files.contains(i) || !TRY(exists(cell))) continue;
      roles.files[i] = {unreserved_field_name(table.columns[i].name), *type};
    }
  }
  return roles;
}

Result<std::vector<Label>> read_label_column(const SourceTable& table, std::size_t column,
                                             const std::vector<std::string>& classes) {
  const bool is_text = table.columns[column].type == FieldType::kText;
  const bool are_names = has_misplaced_number(classes);
  std::vector<Label> labels(table.lines.size(), kNoLabel);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::string cell = table.lines[i].cells[column].value_or("");
    if (trim(cell).empty()) continue;
    if (is_text) {
      labels[i] = cell;
      continue;
    }
    const std::int64_t number = whole_number_in(cell).value_or(0);
    labels[i] = are_names
                    ? std::to_string(number)
                    : TRY(at(std::to_string(table.lines[i].number), label_from_number(number)));
  }
  return labels;
}

}  // namespace tuppence
