// Copies chosen columns of chosen rows, which is all that crops, flips and padding need.
#pragma once

#include <algorithm>
#include <vector>

#include "image/border.h"

namespace tuppence {

/// The output's pixel (x, y) is the plane's at `rows[y] + columns[x]`, unless either is kOutside.
struct Selection {
  std::vector<int> columns;
  std::vector<int> rows;
};

template <class Value>
void gather(const Value* plane, const Selection& selection, Value fill, Value* out) {
  for (const int row : selection.rows) {
    if (row == kOutside) {
      out = std::fill_n(out, selection.columns.size(), fill);
      continue;
    }
    for (const int column : selection.columns) {
      *out++ = column == kOutside ? fill : plane[row + column];
    }
  }
}

}  // namespace tuppence
