#include "dataset/column.h"

#include <utility>

#include "base/wire.h"
#include "store/content.h"

namespace tuppence {
namespace {

constexpr std::string_view kMagic = "TUPCOL01";  // Ends in the format number.
constexpr std::size_t kFooterBytes = sizeof(std::uint64_t) + kMagic.size();

/// Where the value ends, and its checksum.
constexpr std::size_t kEntryBytes = 2 * sizeof(std::uint64_t);

std::string with_footer(std::string table) {
  append_number(table, checksum(table));
  return table.append(kMagic);
}

Error damaged(const Store& store, std::string_view key) {
  return failure("{}/{} is damaged", store.uri(), key)
      .with_remedy("Delete that file, then pack the source again to restore it.");
}

/// Reads and checks the table that stands before the footer.
Result<std::string> read_table(const Store& store, const ColumnRef& ref, std::size_t table_bytes) {
  const std::string key = content_key(ref.digest);
  if (ref.bytes < table_bytes + kFooterBytes) return damaged(store, key);
  std::string tail(table_bytes + kFooterBytes, '\0');
  TRY(store.read(key, ref.bytes - tail.size(), tail, {}));
  std::string table = tail.substr(0, table_bytes);
  if (with_footer(table) != tail) return damaged(store, key);
  return table;
}

}  // namespace

void BytesColumnWriter::add(std::string_view value) {
  values_ += value;
  append_number<std::uint64_t>(table_, values_.size());
  append_number(table_, checksum(value));
}

std::string BytesColumnWriter::finish() {
  return std::exchange(values_, {}) + with_footer(std::exchange(table_, {}));
}

Result<BytesColumn> BytesColumn::open(const Store& store, const ColumnRef& ref, std::size_t count) {
  BytesColumn column;
  column.store_ = &store;
  column.key_ = content_key(ref.digest);
  column.table_ = TRY(read_table(store, ref, count * kEntryBytes));

  std::uint64_t begin = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint64_t end = column.end_of(index);
    if (end < begin || end > ref.bytes) return damaged(store, column.key_);
    begin = end;
  }
  return column;
}

Result<> BytesColumn::read(std::size_t index, std::string& value) const {
  const std::uint64_t begin = index == 0 ? 0 : end_of(index - 1);
  value.resize(end_of(index) - begin);
  TRY(store_->read(key_, begin, value, {}));
  const auto expected = number_at<std::uint64_t>(table_, index * kEntryBytes + kEntryBytes / 2);
  if (checksum(value) != expected) return damaged(*store_, key_);
  return {};
}

std::uint64_t BytesColumn::end_of(std::size_t index) const {
  return number_at<std::uint64_t>(table_, index * kEntryBytes);
}

std::string encode_int_column(const std::vector<std::int32_t>& values) {
  std::string table;
  for (const std::int32_t value : values) append_number(table, value);
  return with_footer(std::move(table));
}

Result<std::vector<std::int32_t>> read_int_column(const Store& store, const ColumnRef& ref,
                                                  std::size_t count) {
  const std::string table = TRY(read_table(store, ref, count * sizeof(std::int32_t)));
  std::vector<std::int32_t> values(count);
  table.copy(reinterpret_cast<char*>(values.data()), table.size());
  return values;
}

}  // namespace tuppence
