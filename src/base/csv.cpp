#include "base/csv.h"

#include <optional>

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

/// Where each wanted column is, if `row` is the header.
std::optional<std::vector<std::size_t>> places_in(const CsvRow& row,
                                                  const std::vector<std::string_view>& columns) {
  std::vector<std::size_t> places;
  for (const std::string_view column : columns) {
    const auto found = std::ranges::find(row.cells, to_lower(column),
                                         [](const auto& cell) { return to_lower(trim(cell)); });
    if (found == row.cells.end()) return std::nullopt;
    places.push_back(found - row.cells.begin());
  }
  return places;
}

Result<std::vector<CsvRow>> read_rows(Scanner& scanner, std::string_view name, std::size_t width,
                                      const std::vector<std::size_t>& places) {
  std::vector<CsvRow> rows;
  while (!scanner.at_end()) {
    const int line = scanner.line();
    auto row = scanner.next_row();
    if (!row) return bad_input("{}:{}: a quotation mark is never closed", name, line);
    while (!row->cells.empty() && row->cells.back().empty()) row->cells.pop_back();
    if (row->cells.empty()) continue;
    if (row->cells.size() > width) {
      return bad_input("{}:{}: the row has more cells than the header", name, line)
          .with_remedy("Put a value that contains the separator in double quotes.");
    }
    row->cells.resize(width);
    CsvRow& picked = rows.emplace_back(CsvRow{.line = line});
    for (const std::size_t place : places) picked.cells.push_back(row->cells[place]);
  }
  return rows;
}

}  // namespace

Result<std::vector<CsvRow>> read_csv(std::string_view bytes, std::string_view name,
                                     const std::vector<std::string_view>& columns) {
  constexpr int kLastHeaderLine = 100;
  const std::string text = TRY(decode_text(bytes, name));
  for (const char separator : {',', ';', '\t', '|'}) {
    for (Scanner scanner(text, separator);
         !scanner.at_end() && scanner.line() <= kLastHeaderLine;) {
      const CsvRow row = scanner.next_row().value_or(CsvRow{});
      if (const auto places = places_in(row, columns)) {
        return read_rows(scanner, name, row.cells.size(), *places);
      }
    }
  }
  return bad_input("{}:1: there is no header row with the columns {}", name, join(columns, ", "))
      .with_remedy("Make the first line: {}", join(columns, ","));
}

}  // namespace tuppence
