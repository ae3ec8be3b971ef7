#include "loader/annotations/masks.h"

#include <algorithm>
#include <bit>
#include <climits>

#include <fmt/ranges.h>

#include "base/text.h"
#include "base/wire.h"
#include "dataset/format/npy.h"
#include "image/annotations/mask_file.h"

namespace tuppence {
namespace {

struct TypedMask {
  Mask mask;
  NpyLayout layout;
};

Result<TypedMask> from_array(std::string_view stored, Size picture) {
  const auto [layout, values] = TRY(read_npy(stored));
  const auto& shape = layout.shape;
  if (!contains(std::string_view("biu"), layout.kind) || !std::has_single_bit(layout.value_bytes) ||
      layout.value_bytes > sizeof(std::int64_t)) {
    return bad_input("a mask must hold whole numbers or booleans");
  }
  if (shape.size() != 2 && shape.size() != 3) {
    return bad_input("a mask's shape must be (H, W) or (K, H, W), not ({})",
                     fmt::join(shape, ", "));
  }
  if (std::max(std::ranges::max(shape), values.size()) > INT_MAX) {
    return bad_input("the mask is over the limit of 2 GB");
  }
  const Mask mask{.values = values,
                  .value_bytes = layout.value_bytes,
                  .layers = shape.size() == 3 ? static_cast<int>(shape[0]) : 1,
                  .size = {static_cast<int>(shape.back()), static_cast<int>(shape.end()[-2])},
                  .is_column_major = layout.is_column_major};
  TRY(check_mask_size(mask.size, picture));
  return TypedMask{mask, layout};
}

Result<TypedMask> from_picture(std::string_view stored, Size picture, std::string& buffer) {
  const Mask mask = TRY(decode_mask(stored, picture, buffer));
  return TypedMask{mask, {.value_bytes = mask.value_bytes, .shape = {0, 0}}};
}

/// As a value of the mask is stored.
Result<std::string> bytes_of_fill(std::int64_t fill, const NpyLayout& layout) {
  const bool is_signed = layout.kind == 'i';
  const int bits = layout.kind == 'b' ? 1 : static_cast<int>(8 * layout.value_bytes);
  const std::int64_t beyond = fill >> std::min(is_signed ? bits - 1 : bits, 63);
  if (beyond != 0 && (beyond != -1 || !is_signed)) {
    return bad_input("the fill {} does not fit the mask's {}-bit {} values", fill, bits,
                     is_signed ? "signed" : "unsigned");
  }
  std::string bytes;
  append_number(bytes, fill);
  bytes.resize(layout.value_bytes);
  if (layout.is_big_endian) std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace

Result<std::vector<std::string>> MaskMaker::make(std::string_view stored, std::int64_t fill,
                                                 const Geometry& geometry) {
  auto [mask, layout] = TRY(is_npy(stored) ? from_array(stored, geometry.stored_size)
                                           : from_picture(stored, geometry.stored_size, decoded_));
  const std::string fill_bytes = TRY(bytes_of_fill(fill, layout));
  layout.is_column_major = false;

  std::vector<std::string> files;
  for (const Edits& edits : geometry.views) {
    layout.shape.back() = edits.size().width;
    layout.shape.end()[-2] = edits.size().height;
    std::string& file = files.emplace_back(npy_head(layout));
    const std::size_t start = file.size();
    file.resize(start + mask.layers * edits.size().area() * mask.value_bytes);
    follower_.follow(mask, geometry.orientation, edits, fill_bytes, &file[start]);
  }
  return files;
}

}  // namespace tuppence
