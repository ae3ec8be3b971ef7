#include "dataset/write/sample.h"

#include <algorithm>

#include "base/json.h"
#include "base/random.h"
#include "base/unicode.h"
#include "dataset/format/npy.h"
#include "dataset/format/record.h"
#include "dataset/write/shrinking.h"
#include "image/decoder.h"

namespace tuppence {
namespace {

constexpr Bytes kLargestSample = gigabytes(1);
constexpr std::size_t kLongestKey = 4096;
constexpr std::int64_t kMostNumberedClasses = 10'000'000;

Result<> check_field_name(std::string_view name, const DataFields& earlier) {
  if (name.empty() || !is_utf8(name) || name.find_first_of({"/\0", 2}) != std::string_view::npos ||
      unreserved_field_name(name) != name) {
    return bad_input("a field cannot be called '{}'", name);
  }
  if (std::ranges::find(earlier, name, &DataField::name) == earlier.end()) return {};
  return bad_input("the field '{}' is given twice", name);
}

Result<> add_value(const FieldValue& value, CheckedSample& sample) {
  DataField& field = sample.fields.emplace_back(DataField{value.name, value.type});
  const std::uint32_t tag = field_tag(value.name);
  sample.key.fingerprint += Random{tag, checksum(value.bytes)}.next();

  std::string entry_points;
  if (value.type == FieldType::kImage) entry_points = TRY(index_image(value.bytes));
  if (value.type == FieldType::kArray) field.array_header = TRY(read_npy_header(value.bytes));
  if (value.type == FieldType::kText && !is_utf8(value.bytes)) return bad_input("not UTF-8 text");
  if (value.type == FieldType::kJson && !Json::accept(value.bytes)) return bad_input("not JSON");
  append_value(sample.record, tag, {value.bytes, entry_points});
  return {};
}

}  // namespace

Result<Label> label_from_number(std::int64_t number) {
  if (number >= kNoLabel && number < kMostNumberedClasses) return static_cast<std::int32_t>(number);
  return bad_input("the label {} is not from 0 to {}, or -1 for none", number,
                   kMostNumberedClasses - 1);
}

Result<> check_sample_size(Bytes size) {
  if (size <= kLargestSample) return {};
  return bad_input("{} is over the limit of {}", to_string(size), to_string(kLargestSample));
}

Result<CheckedSample> check_sample(Sample sample, const std::optional<Shrinking>& shrinking) {
  if (sample.key.empty() || sample.key.size() > kLongestKey) {
    return bad_input("a key must have 1 to {} bytes", kLongestKey);
  }
  Bytes size;
  for (const FieldValue& value : sample.values) size.count += value.bytes.size();
  TRY(check_sample_size(size));

  CheckedSample checked{.key = {std::move(sample.key)}, .label = std::move(sample.label)};
  if (shrinking && TRY(shrink_sample(sample, *shrinking))) checked.shrunk = shrinking;
  for (const FieldValue& value : sample.values) {
    TRY(check_field_name(value.name, checked.fields));
    const Result<> added = add_value(value, checked);
    if (!added) return value.name == kImageField ? added.error() : added.error().at(value.name);
  }
  return checked;
}

std::string unreserved_field_name(std::string_view name) {
  return std::string(name) + (name == "key" || name == "index" ? "_" : "");
}

}  // namespace tuppence
