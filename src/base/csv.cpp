#include "base/csv.h"

#include <optional>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace tuppence {
namespace {

/// Splits text into rows, one at a time.
class Scanner {
 public:
  Scanner(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] int line() const { return line_; }

  /// Empty if a quotation mark is never closed.
  std::optional<CsvRow> next_row() {
    CsvRow row{.line = line_};
    do {
      auto cell = next_cell();
      if (!cell) return std::nullopt;
      row.cells.push_back(*std::move(cell));
    } while (take(separator_));
    take('\n');
    return row;
  }

 private:
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    line_ += wanted == '\n' ? 1 : 0;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<std::string> next_cell() {
    while (take(' ')) continue;
    std::string cell;
    for (bool quoted = take('"'); quoted;) {
      if (at_end()) return std::nullopt;
      const char c = rest_.front();
      take(c);
      quoted = c != '"' || take('"');
      if (quoted) cell += c;
    }
    const std::string_view plain =
        rest_.substr(0, rest_.find_first_of(std::string{separator_, '\n'}));
    rest_.remove_prefix(plain.size());
    return cell.append(trim(plain));
  }

  std::string_view rest_;
  char separator_;
  int line_ = 1;
};

Result<> read_rows(Scanner& scanner, std::string_view name, CsvTable& table) {
  while (!scanner.at_end()) {
    const int line = scanner.line();
    auto row = scanner.next_row();
    if (!row) return bad_input("{}:{}: a quotation mark is never closed", name, line);
    while (!row->cells.empty() && row->cells.back().empty()) row->cells.pop_back();
    if (row->cells.empty()) continue;
    if (row->cells.size() > table.columns.size()) {
      return bad_input("{}:{}: the row has more cells than the header", name, line)
          .with_remedy("Put a value that contains the separator in double quotes.");
    }
    row->cells.resize(table.columns.size());
    table.rows.push_back(*std::move(row));
  }
  return {};
}

/// Nothing if no row near the top satisfies `is_header`, with any separator.
template <class IsHeader>
Result<std::optional<CsvTable>> read_table(std::string_view bytes, std::string_view name,
                                           const IsHeader& is_header) {
  constexpr int kLastHeaderLine = 100;
  const std::string text = TRY(decode_text(bytes, name));
  for (const char separator : {',', ';', '\t', '|'}) {
    for (Scanner scanner(text, separator);
         !scanner.at_end() && scanner.line() <= kLastHeaderLine;) {
      CsvTable table{.columns = scanner.next_row().value_or(CsvRow{}).cells,
                     .separator = separator};
      for (std::string& column : table.columns) column = to_lower(trim(column));
      if (!is_header(table.columns)) continue;
      TRY(read_rows(scanner, name, table));
      return table;
    }
  }
  return std::nullopt;
}

}  // namespace

Result<std::vector<CsvRow>> read_csv(std::string_view bytes, std::string_view name,
                                     const std::vector<std::string_view>& columns) {
  auto table = TRY(read_table(bytes, name, [&](const auto& header) {
    return std::ranges::all_of(columns,
                               [&](auto column) { return contains(header, to_lower(column)); });
  }));
  if (!table) {
    return bad_input("{}:1: there is no header row with the columns {}", name, join(columns, ", "))
        .with_remedy("Make the first line: {}", join(columns, ","));
  }
  for (CsvRow& row : table->rows) {
    const std::vector<std::string> all = std::exchange(row.cells, {});
    for (const std::string_view column : columns) {
      row.cells.push_back(
          all[std::ranges::find(table->columns, to_lower(column)) - table->columns.begin()]);
    }
  }
  return std::move(table->rows);
}

Result<CsvTable> read_csv_table(std::string_view bytes, std::string_view name,
                                const std::vector<std::string_view>& telling_columns) {
  auto table = TRY(read_table(bytes, name, [&](const auto& header) {
    return std::ranges::find_first_of(header, telling_columns) != header.end();
  }));
  if (table) return *std::move(table);
  return bad_input("{}:1: there is no header row with a column called {}", name,
                   join(telling_columns, ", "))
      .with_remedy("Add a first line that names the columns, one of them '{}'.",
                   telling_columns.front());
}

}  // namespace tuppence
