// Works out what each column of a manifest is for.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dataset/sources/table.h"
#include "dataset/write/sample.h"

namespace tuppence {

struct ColumnRoles {
  std::optional<std::size_t> path;
  std::optional<std::size_t> key;
  std::optional<std::size_t> label;  ///< Absent too if the labels are no classes, but a field.

  /// The columns that name files, `path` among them, and the field that each fills.
  std::map<std::size_t, DataField> files;
};

using FileExists = std::function<Result<bool>(const std::string& cell)>;

Result<ColumnRoles> find_column_roles(const SourceTable& table, const FileExists& exists);

/// One for each line. A whole number is a class's number, unless the `classes` that it has to fit
/// have other numbers for names. An error begins with the line's number.
Result<std::vector<Label>> read_label_column(const SourceTable& table, std::size_t column,
                                             const std::vector<std::string>& classes);

}  // namespace tuppence
