// Reads tables as spreadsheets save them: with commas, semicolons or tabs, in UTF-8 or UTF-16, with
// lines above the header, blank rows, and the header in any letter case and order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tuppence {

struct CsvRow {
  int line = 0;
  std::vector<std::string> cells;
};

/// The header is the first row that has all of `columns`. Each row's cells are those columns', in
/// that order, without the spaces around them. An error starts with `name` and the line.
Result<std::vector<CsvRow>> read_csv(std::string_view bytes, std::string_view name,
                                     const std::vector<std::string_view>& columns);

struct CsvTable {
  std::vector<std::string> columns;  ///< In lower case.
  std::vector<CsvRow> rows;
  char separator = ',';
};

/// Gives every column. The header is the first row that has any of `telling_columns`.
Result<CsvTable> read_csv_table(std::string_view bytes, std::string_view name,
                                const std::vector<std::string_view>& telling_columns);

}  // namespace tuppence
