#include <algorithm>

#include "base/csv.h"
#include "base/text.h"
#include "dataset/sources/table.h"

namespace tuppence {
namespace {

/// A spreadsheet that separates cells with something else writes 0.5 as "0,5".
std::string with_decimal_point(std::string cell, char separator) {
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  return cell;
}

FieldType type_of(std::string_view cell) {
  // A leading zero, as in "007", or more digits than a number can hold, mark an identifier.
  const bool is_padded = cell.size() > 1 && cell[0] == '0' && cell[1] != '.';
  if (is_padded) return FieldType::kText;
  if (parse_number<std::int64_t>(cell)) return FieldType::kInt;
  const bool is_float = cell.find_first_of(".eE") != std::string_view::npos;
  return is_float && parse_number<double>(cell) ? FieldType::kFloat : FieldType::kText;
}

FieldType type_of_column(const CsvTable& csv, std::size_t column) {
  FieldType widest = FieldType::kInt;
  for (const CsvRow& row : csv.rows) {
    const std::string& cell = row.cells[column];
    if (!cell.empty()) widest = std::max(widest, type_of(with_decimal_point(cell, csv.separator)));
  }
  return widest;
}

}  // namespace

Result<SourceTable> read_csv_manifest(std::string_view bytes, std::string_view name) {
  static_assert(FieldType::kInt < FieldType::kFloat && FieldType::kFloat < FieldType::kText);
  CsvTable csv = TRY(read_csv_table(bytes, name, {kPathColumns.begin(), kPathColumns.end()}));
  SourceTable table;
  table.lines.reserve(csv.rows.size());
  for (const CsvRow& row : csv.rows) table.lines.push_back({row.line});

  for (std::size_t column = 0; column < csv.columns.size(); ++column) {
    const std::string& title = csv.columns[column];
    if (title.empty()) continue;  // Such as the row numbers that pandas writes.
    if (std::ranges::count(csv.columns, title) > 1) {
      return bad_input("{}: two columns are called '{}'", name, title);
    }
    const FieldType type = type_of_column(csv, column);
    table.columns.push_back({title, type});
    for (std::size_t row = 0; row < csv.rows.size(); ++row) {
      std::string cell = std::move(csv.rows[row].cells[column]);
      if (type == FieldType::kFloat) cell = with_decimal_point(std::move(cell), csv.separator);
      table.lines[row].cells.push_back(cell.empty() ? std::nullopt
                                                    : std::optional(std::move(cell)));
    }
  }
  return table;
}

}  // namespace tuppence
