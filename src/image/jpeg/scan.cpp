#include "image/jpeg/scan.h"

#include <algorithm>

#include "image/jpeg/stuffing.h"

namespace tuppence {
namespace {

/// A lane is checked for the end only once it is full, and no coefficient takes four bytes.
constexpr std::size_t kOverrun = 4 * sizeof(Lanes::Coefficients) / sizeof(std::int16_t) + 16;

Error damaged() { return bad_input("damaged JPEG (its coded data does not make sense)"); }

}  // namespace

Result<> ScanReader::open(const JpegHeader& header, const Kernels& kernels) {
  header_ = &header;
  kernels_ = &kernels;
  lanes_.coefficients = {};
  if (!route_.lay(header, lanes_)) return damaged();
  return {};
}

void ScanReader::seek(int lane, int mcu, const ScanPlace& place, std::uint64_t end_bit) {
  Stretch& stretch = stretches_[lane];
  std::string_view scan = header_->scan.substr(0, end_bit / 8 + 2);  // A byte, and its stuffing.
  stretch.stuffed_mark = std::min<std::size_t>(place.bit / 8, scan.size());
  stretch.mark = 0;
  scan.remove_prefix(stretch.stuffed_mark);

  stretch.bytes.resize(std::max(stretch.bytes.size(), scan.size() + kOverrun));
  stretch.bits = 8 * take_out_stuffing(scan, stretch.bytes.data());
  stretch.next_mcu = mcu;
  stretch.dc = place.dc;
  lanes_.cursors[lane] = {.at = stretch.bytes.data(), .bit = place.bit % 8};
}

int ScanReader::ask(int lane, int wanted) {
  Stretch& stretch = stretches_[lane];
  Lanes::Cursor& cursor = lanes_.cursors[lane];
  stretch.asked = std::min(wanted, most_mcus());
  if (const int interval = header_->restart_interval; interval > 0) {
    stretch.asked = std::min(stretch.asked, interval - stretch.next_mcu % interval);
    if (stretch.next_mcu % interval == 0) {
      cursor.bit += -cursor.bit % 8;
      stretch.dc = {};
    }
  }
  cursor.step = route_.step_before_last(stretch.asked);
  return stretch.asked;
}

Result<int> ScanReader::read(int lanes) {
  for (;;) {
    const int lane = kernels_->take_shortcuts(lanes_, lanes);
    const std::size_t step = lanes_.route[lanes_.cursors[lane].step].step;
    if (step < route_.step_before_last(0)) {
      if (!read_one(lane, step)) return damaged();
      continue;
    }
    Stretch& stretch = stretches_[lane];
    if (bits_read(lane) > stretch.bits) return damaged();
    route_.add_up(lanes_.coefficients[lane], stretch.asked, stretch.dc);
    stretch.next_mcu += stretch.asked;
    return lane;
  }
}

ScanPlace ScanReader::place(int lane) {
  Stretch& stretch = stretches_[lane];
  const std::size_t bits = bits_read(lane);
  stretch.stuffed_mark +=
      size_with_stuffing(header_->scan.substr(stretch.stuffed_mark), bits / 8 - stretch.mark);
  stretch.mark = bits / 8;
  return {stretch.stuffed_mark * 8 + bits % 8, stretch.dc};
}

void ScanReader::move(int from, int to) {
  std::swap(stretches_[from], stretches_[to]);
  lanes_.cursors[to] = lanes_.cursors[from];
  lanes_.coefficients[to] = lanes_.coefficients[from];
}

std::size_t ScanReader::bits_read(int lane) const {
  const Lanes::Cursor& cursor = lanes_.cursors[lane];
  return (cursor.at - stretches_[lane].bytes.data()) * 8 + cursor.bit;
}

/// The plain way, for a coefficient that has no shortcut. Says whether there was one.
bool ScanReader::read_one(int lane, std::size_t step) {
  Lanes::Cursor& cursor = lanes_.cursors[lane];
  std::size_t bit = bits_read(lane);
  if (cursor.step == step + Detour::kAdvance) bit -= Detour::kOnes;
  cursor.at = stretches_[lane].bytes.data();
  const auto next = route_.code_at(step).read(bits_at(cursor.at + bit / 8) << bit % 8);
  if (!next) return false;
  cursor.bit = bit + next->length;
  cursor.step = step + next->advance;
  lanes_.coefficients[lane][lanes_.places[cursor.step]] = next->value;
  return true;
}

}  // namespace tuppence
