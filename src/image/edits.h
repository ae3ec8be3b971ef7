// What the transforms chose to do to one picture, with nothing left to chance. The picture, its
// masks and its boxes all follow the same edits.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "image/axis.h"
#include "image/border.h"
#include "image/effects.h"

namespace tuppence {

struct Crop {
  Rect part;  ///< Reaches outside the picture to pad it.
  Border border;
};

struct Scale {
  Size size;
  Filter filter = Filter::kBilinear;
};

enum class Flip : std::uint8_t { kHorizontal, kVertical };

using Change = std::variant<Crop, Scale, Flip, Effect>;

class Edits {
 public:
  struct Entry {
    Size before;
    Change change;
  };

  /// Starts again, with a whole picture of this size.
  void reset(Size size);

  void add(const Change& change);

  [[nodiscard]] Size original_size() const { return all_.empty() ? size_ : all_.front().before; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::span<const Entry> all() const { return all_; }

 private:
  std::vector<Entry> all_;
  Size size_;
};

}  // namespace tuppence
