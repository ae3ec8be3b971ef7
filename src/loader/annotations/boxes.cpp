#include "loader/annotations/boxes.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/json.h"
#include "base/wire.h"
#include "dataset/format/npy.h"

namespace tuppence {
namespace {

constexpr std::size_t kCoordinates = std::tuple_size_v<Box>;

template <class T>
double value_at(const NpyArray& array, std::size_t index) {
  std::string bytes(array.values.substr(index * sizeof(T), sizeof(T)));
  if (array.layout.is_big_endian) std::ranges::reverse(bytes);
  return static_cast<double>(number_at<T>(bytes, 0));
}

using ValueReader = double (*)(const NpyArray&, std::size_t);

Result<ValueReader> reader_for(const NpyLayout& layout) {
  const std::string type = fmt::format("{}{}", layout.kind, layout.value_bytes);
  if (type == "f4") return value_at<float>;
  if (type == "f8") return value_at<double>;
  if (type == "i1") return value_at<std::int8_t>;
  if (type == "i2") return value_at<std::int16_t>;
  if (type == "i4") return value_at<std::int32_t>;
  if (type == "i8") return value_at<std::int64_t>;
  if (type == "u1") return value_at<std::uint8_t>;
  if (type == "u2") return value_at<std::uint16_t>;
  if (type == "u4") return value_at<std::uint32_t>;
  if (type == "u8") return value_at<std::uint64_t>;
  return bad_input("boxes must hold whole numbers, float32 or float64");
}

Result<std::vector<Box>> from_array(std::string_view stored) {
  const NpyArray array = TRY(read_npy(stored));
  const auto& shape = array.layout.shape;
  if (shape == std::vector<std::size_t>{0}) return {};  // As np.array([]) has.
  if (shape.size() != 2 || shape[1] != kCoordinates) {
    return bad_input("the boxes' shape must be (K, 4), not ({})", fmt::join(shape, ", "));
  }
  const ValueReader read = TRY(reader_for(array.layout));
  std::vector<Box> boxes(shape[0]);
  for (std::size_t row = 0; row < boxes.size(); ++row) {
    for (std::size_t column = 0; column < kCoordinates; ++column) {
      boxes[row][column] = read(array, array.layout.is_column_major ? column * boxes.size() + row
                                                                    : row * kCoordinates + column);
    }
  }
  return boxes;
}

Result<std::vector<Box>> from_json_text(std::string_view stored) {
  const Json json = TRY(parse_json(stored));
  const auto is_box = [](const Json& row) {
    return row.is_array() && row.size() == kCoordinates &&
           std::ranges::all_of(row, [](const Json& one) { return one.is_number(); });
  };
  if (!json.is_array() || !std::ranges::all_of(json, is_box)) {
    return bad_input("the JSON must be a list of boxes, each a list of four numbers");
  }
  return json_as<std::vector<Box>>(json);
}

}  // namespace

Result<std::vector<std::string>> make_boxes(std::string_view stored, BoxFormat format,
                                            const Geometry& geometry) {
  const std::vector<Box> boxes = TRY(is_npy(stored) ? from_array(stored) : from_json_text(stored));
  const std::string head =
      npy_head({.kind = 'f', .value_bytes = sizeof(float), .shape = {boxes.size(), kCoordinates}});
  std::vector<std::string> files;
  for (const Edits& edits : geometry.views) {
    std::string& file = files.emplace_back(head);
    for (const Box& box : boxes) {
      for (const double coordinate : follow_box(box, format, geometry.orientation, edits)) {
        append_number(file, static_cast<float>(coordinate));
      }
    }
  }
  return files;
}

}  // namespace tuppence
