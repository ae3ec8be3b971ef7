#include "dataset/format/fields.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "image/picture_format.h"

namespace tuppence {

TUPPENCE_JSON_NAMED(FieldType, kFieldTypeNames);
TUPPENCE_JSON_FIELDS(DataField, name, type, is_sparse, array_header);

namespace {

constexpr std::size_t kMostFields = 1000;

bool is_number(FieldType type) { return type == FieldType::kInt || type == FieldType::kFloat; }

Result<> merge_field(DataField& field, const DataField& later) {
  if (field.type != later.type) {
    if (!is_number(field.type) || !is_number(later.type)) {
      return bad_input("the field '{}' holds {} here, but {} in earlier samples", field.name,
                       kFieldTypeNames.of(later.type), kFieldTypeNames.of(field.type));
    }
    field.type = FieldType::kFloat;
  }
  field.is_sparse |= later.is_sparse;
  if (field.array_header != later.array_header) field.array_header.reset();
  return {};
}

}  // namespace

Result<DataFields> merge_fields(DataFields earlier, const DataFields& later) {
  const auto has_picture = [](const DataFields& fields) {
    return std::ranges::any_of(fields, &DataField::is_main_image);
  };
  if (has_picture(earlier) != has_picture(later)) {
    return bad_input("there is {} picture here, unlike in earlier samples",
                     has_picture(later) ? "a" : "no");
  }
  for (DataField& field : earlier) {
    const auto same = std::ranges::find(later, field.name, &DataField::name);
    if (same == later.end()) field.is_sparse = true;
    if (same != later.end()) TRY(merge_field(field, *same));
  }
  for (const DataField& field : later) {
    if (std::ranges::find(earlier, field.name, &DataField::name) != earlier.end()) continue;
    for (const DataField& other : earlier) {
      if (field_tag(other.name) != field_tag(field.name)) continue;
      return bad_input("the fields '{}' and '{}' cannot be told apart", other.name, field.name)
          .with_remedy("Rename one of them.");
    }
    earlier.emplace_back(field).is_sparse = true;
  }
  if (earlier.size() > kMostFields) return bad_input("there are over {} fields", kMostFields);
  return earlier;
}

std::uint32_t field_tag(std::string_view name) {
  return static_cast<std::uint32_t>(checksum(name));
}

FieldType type_by_extension(std::string_view name) {
  const std::string extension = to_lower(name.substr(name.rfind('.') + 1));
  if (has_picture_extension("picture." + extension)) return FieldType::kImage;
  if (extension == "json") return FieldType::kJson;
  if (extension == "txt" || extension == "text") return FieldType::kText;
  return extension == "npy" ? FieldType::kArray : FieldType::kBytes;
}

}  // namespace tuppence
