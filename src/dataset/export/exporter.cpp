#include "dataset/export/exporter.h"

#include <algorithm>

#include "base/text.h"
#include "dataset/format/record.h"
#include "dataset/sources/source.h"
#include "image/picture_format.h"
#include "image/shrink.h"

namespace tuppence {

std::string safe_path(std::string_view key) {
  if (const auto scheme = key.find("://"); scheme != std::string_view::npos) {
    key.remove_prefix(scheme + 1);
  }
  std::vector<std::string_view> parts = split(key, '/');
  std::erase_if(parts, [](auto part) { return part.empty() || part == "." || part == ".."; });
  std::string path;
  for (const std::string_view part : parts) {
    path.append(path.empty() ? "" : "/").append(is_litter(part) ? "_" : "").append(part);
  }
  if (path.empty()) path = "_";
  std::ranges::replace(path, '\0', '_');
  return path;
}

std::pair<std::string, std::string> split_picture_name(const std::string& path,
                                                       std::string_view record) {
  const std::size_t dot = has_picture_extension(path) ? path.rfind('.') : path.size();
  const std::string extension = path.substr(dot);
  const auto picture = find_value(record, field_tag(kImageField));
  const bool is_misnamed = picture && was_shrunk(picture->bytes) && !extension.empty() &&
                           !to_lower(extension).starts_with(".j");
  return {path.substr(0, dot), is_misnamed ? ".jpg" : extension};
}

std::string file_extension_of(const DataField& field, std::string_view bytes) {
  if (type_by_extension(field.name) == field.type) return field.name;
  switch (field.type) {
    case FieldType::kImage:
      return fmt::format("{}.{}", field.name, picture_extension(bytes).value_or("bin"));
    case FieldType::kText: return field.name + ".txt";
    case FieldType::kArray: return field.name + ".npy";
    case FieldType::kBytes: return field.name + ".bin";
    default: return field.name + ".json";  // As which a number reads too.
  }
}

std::string UniqueNames::claim(const std::string& stem, std::string_view extension) {
  const std::uint32_t uses = ++uses_[checksum(stem + std::string(extension))];
  return uses == 1 ? stem : claim(fmt::format("{}~{}", stem, uses), extension);
}

}  // namespace tuppence
