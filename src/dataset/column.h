// A column holds one field of all the samples of a shard, as one object. Fields are kept apart so
// that changing a label never rewrites a picture. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "store/store.h"

namespace tuppence {

/// How a manifest refers to a column.
struct ColumnRef {
  Digest digest;
  std::uint64_t bytes = 0;
};

/// Builds a column of byte strings.
class BytesColumnWriter {
 public:
  void add(std::string_view value);
  [[nodiscard]] std::uint64_t value_bytes() const { return values_.size(); }

  /// Gives the object, and starts a new one.
  std::string finish();

 private:
  std::string values_;
  std::string table_;
};

/// Reads a column of byte strings, one value at a time. Only its table is held in memory.
class BytesColumn {
 public:
  /// `store` must outlive the column.
  static Result<BytesColumn> open(const Store& store, const ColumnRef& ref, std::size_t count);

  /// Checks the value against its checksum. Reuses the memory of `value`.
  [[nodiscard]] Result<> read(std::size_t index, std::string& value) const;

 private:
  [[nodiscard]] std::uint64_t end_of(std::size_t index) const;

  const Store* store_ = nullptr;
  std::string key_;
  std::string table_;
};

std::string encode_int_column(const std::vector<std::int32_t>& values);

Result<std::vector<std::int32_t>> read_int_column(const Store& store, const ColumnRef& ref,
                                                  std::size_t count);

}  // namespace tuppence
