// NumPy's .npy format, as far as packing needs it.
#pragma once

#include <string_view>

#include "base/error.h"

namespace tuppence {

/// The text that gives the array's type and shape. Fails if the data is cut short, or is Python
/// objects, which could only be read by running their code.
Result<std::string_view> read_npy_header(std::string_view bytes);

}  // namespace tuppence
