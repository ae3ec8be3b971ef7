// Passes a picture on a few rows at a time, so that they are still in the fastest cache when they
// are used.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "image/pixels.h"

namespace tuppence {

class Strips {
 public:
  static constexpr int kRows = 8;

  /// Takes a strip, and the number of its first row. Rows are wider than the picture's, and up to
  /// a row and kKernelSlack may be read beyond the last.
  using Use = std::function<void(int top, const Planes& strip)>;

  explicit Strips(Use use) : use_(std::move(use)) {}

  /// Has `write_row(y, RgbRow)` give each row from the top. It may write kKernelSlack bytes more.
  template <class WriteRow>
  void fill(Size size, const WriteRow& write_row) {
    thread_local std::vector<CacheLine> memory;
    const int lines = divide_up(size.width + kKernelSlack, sizeof(CacheLine));
    memory.resize(std::max<std::size_t>(memory.size(), lines * (kChannels * kRows + 1)));
    for (int top = 0; top < size.height; top += kRows) {
      const Planes strip{memory.front().bytes.data(),
                         {lines * int{sizeof(CacheLine)}, std::min(kRows, size.height - top)}};
      for (int y = 0; y < strip.whole.height; ++y) write_row(top + y, strip.rows(y));
      use_(top, strip);
    }
  }

 private:
  Use use_;
};

}  // namespace tuppence
