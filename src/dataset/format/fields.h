// What the samples of a dataset hold, beside a key and a label.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json_fwd.h"
#include "base/names.h"

namespace tuppence {

/// Every value is stored as the file that would hold it: a picture as it came, a number as text,
/// an array in NumPy's .npy format. That is why export can give back the original bytes.
enum class FieldType : std::uint8_t { kImage, kInt, kFloat, kText, kArray, kJson, kBytes };
inline constexpr auto kFieldTypeNames =
    names_of<FieldType>("image", "int", "float", "text", "array", "json", "bytes");
TUPPENCE_HAS_JSON(FieldType);

/// The field that the loader decodes and transforms, if its type is kImage.
inline constexpr const char* kImageField = "image";
inline constexpr const char* kLabelField = "label";

struct DataField {
  std::string name;
  FieldType type = FieldType::kBytes;
  bool is_sparse = false;  ///< Some samples lack it.

  /// For arrays that all have one type and shape, the text of their .npy header.
  std::optional<std::string> array_header;

  [[nodiscard]] bool is_main_image() const {
    return type == FieldType::kImage && name == kImageField;
  }
  bool operator==(const DataField&) const = default;
};

TUPPENCE_HAS_JSON(DataField);

/// In the order in which they first appeared.
using DataFields = std::vector<DataField>;

/// The fields of two groups of samples together. Whole numbers give way to floats; any other
/// difference in type is an error, as is a picture in only one of them.
Result<DataFields> merge_fields(DataFields earlier, const DataFields& later);

/// Stands for the field in a record. It depends on the name alone, so a shard fits any manifest.
std::uint32_t field_tag(std::string_view name);

/// By the last part of a name such as "depth.npy" or "txt". Any other is kBytes.
FieldType type_by_extension(std::string_view name);

}  // namespace tuppence
