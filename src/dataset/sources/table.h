// A manifest file, CSV or JSON Lines, read into typed columns.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/format/fields.h"

namespace tuppence {

/// What the column of pictures may be called. The first that is there counts.
inline constexpr std::array<std::string_view, 10> kPathColumns{
    "path",      "file",       "filename", "file_name", "filepath",
    "file_path", "image_path", "image",    "img",       "key"};

inline constexpr std::array<std::string_view, 2> kLabelColumns{"label", "class"};

struct SourceTable {
  struct Column {
    std::string name;
    FieldType type = FieldType::kText;
  };

  struct Line {
    int number = 0;
    std::vector<std::optional<std::string>> cells;  ///< One for each column, as it is stored.
  };

  std::vector<Column> columns;
  std::vector<Line> lines;
  std::vector<std::string> warnings;
};

/// A column has the narrowest of int, float and text that fits all of its cells.
Result<SourceTable> read_csv_manifest(std::string_view bytes, std::string_view name);

/// A column whose values are of several kinds, or are lists or objects, is JSON.
Result<SourceTable> read_json_lines(std::string_view bytes, std::string_view name);

}  // namespace tuppence
