// NumPy's .npy format, as far as packing, masks and boxes need it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tuppence {

/// By its first bytes.
bool is_npy(std::string_view bytes);

/// The text that gives the array's type and shape. Fails if the data is cut short, or is Python
/// objects, which could only be read by running their code.
Result<std::string_view> read_npy_header(std::string_view bytes);

/// The layout of an array of plain numbers.
struct NpyLayout {
  char kind = 'u';  ///< 'b' for booleans, 'i' or 'u' for whole numbers, 'f' or 'c' for floats.
  std::size_t value_bytes = 1;
  bool is_big_endian = false;
  bool is_column_major = false;
  std::vector<std::size_t> shape;
};

struct NpyArray {
  NpyLayout layout;
  std::string_view values;
};

/// Fails if it holds anything but plain numbers. The values point into `bytes`.
Result<NpyArray> read_npy(std::string_view bytes);

/// All of the file that comes before the values.
std::string npy_head(const NpyLayout& layout);

}  // namespace tuppence
