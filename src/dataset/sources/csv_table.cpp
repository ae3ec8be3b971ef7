#include <algorithm>
#include <map>

#include "base/csv.h"
#include "base/text.h"
#include "dataset/sources/table.h"

namespace tuppence {
namespace {

/// How spreadsheets, R and pandas write that a number is missing.
bool is_gap_among_numbers(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kGaps{"", "na", "n/a", "#n/a", "nan", "null", "none"};
  return contains(kGaps, to_lower(cell));
}

/// "1,234" or "45.000": a fraction in one country, and thousands in the next.
bool could_be_thousands(std::string_view cell) {
  const auto mark = cell.find_first_of(".,");
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0';
}

FieldType type_of(std::string_view cell) {
  // A leading zero, as in "007", or more digits than a number can hold, mark an identifier.
  const bool is_padded = cell.size() > 1 && cell[0] == '0' && cell[1] != '.';
  if (is_padded) return FieldType::kText;
  if (parse_number<std::int64_t>(cell)) return FieldType::kInt;
  const bool is_float = cell.find_first_of(".eE") != std::string_view::npos;
  return is_float && parse_number<double>(cell) ? FieldType::kFloat : FieldType::kText;
}

class ColumnReader {
 public:
  ColumnReader(const CsvTable& csv, std::size_t column)
      : csv_(csv),
        column_(column),
        // In a label, a comma is more likely to part two classes.
        has_decimal_commas_(csv.separator == ';' && !contains(kLabelColumns, title())) {}

  void add_to(SourceTable& table, std::string_view file) const {
    const FieldType type = choose_type(file, table.warnings);
    table.columns.push_back({title(), type});
    for (std::size_t row = 0; row < csv_.rows.size(); ++row) {
      const std::string& cell = csv_.rows[row].cells[column_];
      auto& value = table.lines[row].cells.emplace_back();
      if (type == FieldType::kText && !cell.empty()) value = cell;
      if (type != FieldType::kText && !is_gap_among_numbers(cell)) value = as_number(cell);
    }
  }

 private:
  [[nodiscard]] const std::string& title() const { return csv_.columns[column_]; }

  [[nodiscard]] std::string as_number(std::string cell) const {
    if (has_decimal_commas_) std::ranges::replace(cell, ',', '.');
    return cell;
  }

  FieldType choose_type(std::string_view file, std::vector<std::string>& warnings) const {
    std::map<FieldType, std::vector<const CsvRow*>> rows;
    for (const CsvRow& row : csv_.rows) {
      const std::string& cell = row.cells[column_];
      if (!is_gap_among_numbers(cell)) rows[type_of(as_number(cell))].push_back(&row);
    }
    const auto keep_as_text = [&](const CsvRow* row, std::string_view reason) {
      warnings.push_back(fmt::format("{}:{}: '{}' {}, so all of the column '{}' is kept as text",
                                     file, row->line, row->cells[column_], reason, title()));
      return FieldType::kText;
    };
    const auto& texts = rows[FieldType::kText];
    const auto& floats = rows[FieldType::kFloat];
    const std::size_t numbers = rows[FieldType::kInt].size() + floats.size();
    if (numbers <= texts.size()) return FieldType::kText;
    if (!texts.empty()) return keep_as_text(texts.front(), "is not a plain number");
    if (floats.empty()) return FieldType::kInt;

    const auto is_unclear = [&](auto* row) { return could_be_thousands(row->cells[column_]); };
    if (!has_decimal_commas_ || !std::ranges::all_of(floats, is_unclear)) return FieldType::kFloat;
    return keep_as_text(floats.front(), "could be a fraction or thousands");
  }

  const CsvTable& csv_;
  std::size_t column_;
  bool has_decimal_commas_;
};

}  // namespace

Result<SourceTable> read_csv_manifest(std::string_view bytes, std::string_view name) {
  const CsvTable csv = TRY(read_csv_table(bytes, name, {kPathColumns.begin(), kPathColumns.end()}));
  SourceTable table;
  table.lines.reserve(csv.rows.size());
  for (const CsvRow& row : csv.rows) table.lines.push_back({row.line});

  for (std::size_t column = 0; column < csv.columns.size(); ++column) {
    const std::string& title = csv.columns[column];
    if (title.empty()) continue;  // Such as the row numbers that pandas writes.
    if (std::ranges::count(csv.columns, title) > 1) {
      return bad_input("{}: two columns are called '{}'", name, title);
    }
    ColumnReader(csv, column).add_to(table, name);
  }
  return table;
}

}  // namespace tuppence
