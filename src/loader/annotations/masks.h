// Makes a stored mask into an array for each view of its picture.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/annotations/mask_follower.h"
#include "image/geometry.h"

namespace tuppence {

/// For one thread. It keeps its working memory from mask to mask.
class MaskMaker {
 public:
  /// `stored` is a picture file or an .npy file. Gives .npy files, of the type that it has.
  Result<std::vector<std::string>> make(std::string_view stored, std::int64_t fill,
                                        const Geometry& geometry);

 private:
  std::string decoded_;
  MaskFollower follower_;
};

}  // namespace tuppence
