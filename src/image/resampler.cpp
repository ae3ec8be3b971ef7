#include "image/resampler.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tuppence {
namespace {

/// Pillow 13 resizes down first if the height shrinks by over twice as many pixels as the width.
/// It shows only with the bicubic filter, whose overshoot is clipped between the passes, and so
/// only that pays for a second pass here.
bool goes_down_first(const Axis& across, const Axis& down) {
  const int narrower = across.source_length - across.scaled_length;
  const int lower = down.source_length - down.scaled_length;
  return down.filter == Filter::kBicubic && narrower != 0 && lower > 2 * std::max(narrower, 0);
}

Axis unchanged(int begin, int length) {
  return {
      .source_begin = begin, .source_length = length, .scaled_length = length, .length = length};
}

}  // namespace

Result<> Resampler::resample(Decoder& picture, const Axis& across, const Axis& down,
                             const Planes& out) {
  return run([&](const Rect& part,
                 Strips& strips) { return picture.decode_strips(part, strips, kernels_); },
             across, down, out);
}

void Resampler::resample(const Planes& picture, const Axis& across, const Axis& down,
                         const Planes& out) {
  ignore(run(source_of(picture), across, down, out));  // Only a decoder can fail.
}

Resampler::Source Resampler::source_of(const Planes& picture) {
  return [&picture](const Rect& part, Strips& strips) -> Result<> {
    strips.fill(part.size(), [&](int y, const RgbRow& row) {
      for (int channel = 0; channel < kChannels; ++channel) {
        std::copy_n(picture.row(channel, part.y + y) + part.x, part.width, row[channel]);
      }
    });
    return {};
  };
}

Result<> Resampler::run(const Source& source, Axis across, const Axis& down, const Planes& out) {
  Strips strips([this](int top, const Planes& strip) { resize(top, strip); });
  if (!goes_down_first(across, down)) return source(prepare(across, down, out), strips);

  across_.compute(across, Taps::Direction::kAcross);
  const Axis columns = unchanged(across_.source_begin, across_.source_length);
  const Size size{columns.length, down.length};
  between_.resize(std::max(between_.size(), size.area() * kChannels));
  const Planes between{between_.data(), size};
  TRY(source(prepare(columns, down, between), strips));
  across.source_begin -= columns.source_begin;
  return source_of(between)(prepare(across, unchanged(0, down.length), out), strips);
}

Rect Resampler::prepare(const Axis& across, Axis down, const Planes& out) {
  out_ = out;
  rows_written_ = 0;
  is_upside_down_ = std::exchange(down.reversed, false);
  across_.compute(across, Taps::Direction::kAcross);
  down_.compute(down, Taps::Direction::kDown);

  // Room for the rows under one row of the output, and for a new strip.
  ring_.pairs = static_cast<int>(std::bit_ceil<unsigned>(down_.pairs + Strips::kRows / 2));
  ring_.width = across_.padded_outputs();
  const std::size_t bytes = sizeof(Pair) * kChannels * ring_.pairs * ring_.width;
  memory_.resize(std::max(memory_.size(), bytes / sizeof(CacheLine)));
  ring_.data = reinterpret_cast<std::int16_t*>(memory_.data());
  return {across_.source_begin, down_.source_begin, across_.source_length, down_.source_length};
}

/// Across first, and rounded to bytes in between, as Pillow does.
void Resampler::resize(int top, const Planes& strip) {
  kernels_.resize_across(strip, across_, ring_.row(top / 2, 0));
  const int rows = top + strip.whole.height;
  for (int& y = rows_written_; y < down_.outputs; ++y) {
    if (down_.first[y] + 2 * down_.pairs > rows && rows < down_.source_length) break;
    kernels_.resize_down(ring_, down_, y, across_.outputs,
                         out_.rows(is_upside_down_ ? down_.outputs - 1 - y : y));
  }
}

}  // namespace tuppence
