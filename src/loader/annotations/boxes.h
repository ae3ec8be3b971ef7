// Makes stored boxes into an array for each view of their picture.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/annotations/boxes.h"
#include "image/geometry.h"

namespace tuppence {

/// `stored` is JSON or an .npy file. Gives .npy files of float32 in the shape (boxes, 4).
Result<std::vector<std::string>> make_boxes(std::string_view stored, BoxFormat format,
                                            const Geometry& geometry);

}  // namespace tuppence
