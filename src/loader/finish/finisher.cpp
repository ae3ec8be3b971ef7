#include "loader/finish/finisher.h"

#include <algorithm>

#include <hwy/cache_control.h>

namespace tuppence {
namespace {

constexpr int kStripPixels = 768;  // Three strips then fit in 32 KB.

}  // namespace

Mix Rendered::mix_for(const Finish& finish) const {
  const auto* mixing = finish.find<Mixing>();
  return mixing != nullptr && sample_seeds.size() > 1 ? mixing->draw(size, batch_seed) : Mix{};
}

void Finisher::Subject::reset(const Finish& finish, const Rendered& batch, std::size_t place) {
  levels = batch.levels + place * Layout{}.bytes_of(batch.size);
  erasures.clear();
  for (const FinishStep& step : finish.steps) {
    const auto* erasing = std::get_if<RandomErasing>(&step);
    erasures.push_back(erasing != nullptr ? erasing->draw(batch.size, batch.sample_seeds[place])
                                          : Erasure{});
  }
}

void Finisher::write(const Finish& finish, const Rendered& batch, std::size_t place,
                     std::byte* out) {
  const Mix mix = batch.mix_for(finish);
  const std::size_t samples = batch.sample_seeds.size();
  own_.reset(finish, batch, place);
  partner_.reset(finish, batch, (place + samples - 1) % samples);

  const auto [width, height] = batch.size;
  const int strip_height = std::max(1, kStripPixels / width);
  for (int y = 0; y < height; y += strip_height) {
    const Rect rows{0, y, width, std::min(strip_height, height - y)};
    // The partner goes through the same steps until the two are mixed. That is cheaper than
    // keeping a batch of floats for it.
    bool has_partner = mix.own_share < 1 && mix.box.value_or(rows).overlap(rows).height > 0;
    load(own_, batch.size, rows);
    if (has_partner) load(partner_, batch.size, rows);
    for (std::size_t index = 0; index < finish.steps.size(); ++index) {
      const FinishStep& step = finish.steps[index];
      apply(step, own_.erasures[index], own_.strip);
      if (!has_partner) continue;
      apply(step, partner_.erasures[index], partner_.strip);
      if (const auto* mixing = std::get_if<Mixing>(&step)) {
        mix_in_partner(mix, mixing->is_on_levels);
        has_partner = false;
      }
    }
    store(finish.layout, batch.size, out);
  }
  hwy::FlushStream();
}

void Finisher::load(Subject& subject, Size picture, const Rect& rows) const {
  subject.values.resize(std::max(subject.values.size(), rows.size().area() * kChannels));
  subject.strip = {subject.values.data(), rows};
  const std::uint8_t* first = subject.levels + Size{rows.width, rows.y}.area();
  for (int channel = 0; channel < kChannels; ++channel) {
    kernels_.widen(first + channel * picture.area(), subject.strip.plane(channel));
  }
}

void Finisher::apply(const FinishStep& step, const Erasure& erasure, const Strip& strip) const {
  if (const auto* erasing = std::get_if<RandomErasing>(&step)) erasing->apply(erasure, strip);
  if (const auto* normalize = std::get_if<Normalize>(&step)) {
    for (int channel = 0; channel < kChannels; ++channel) {
      kernels_.normalize(strip.plane(channel), normalize->mean[channel], normalize->std[channel]);
    }
  }
}

void Finisher::mix_in_partner(const Mix& mix, bool is_on_levels) const {
  if (!mix.box) {
    kernels_.blend(
        own_.strip.values(), partner_.strip.data,
        {static_cast<float>(mix.own_share), static_cast<float>(1 - mix.own_share), is_on_levels});
    return;
  }
  const Rect box = mix.box->overlap(own_.strip.place);
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int y = box.y; y < box.bottom(); ++y) {
      std::ranges::copy(partner_.strip.within(box, channel, y),
                        own_.strip.within(box, channel, y).begin());
    }
  }
}

void Finisher::store(const Layout& layout, Size picture, std::byte* out) {
  const Strip& strip = own_.strip;
  const std::size_t pixels_above = Size{picture.width, strip.place.y}.area();
  if (layout.channels_last) {
    interleaved_.resize(strip.values().size());
    kernels_.interleave(strip.plane(0), strip.plane(0).size(), interleaved_.data());
    convert(interleaved_, layout.type, out, pixels_above * kChannels);
    return;
  }
  for (int channel = 0; channel < kChannels; ++channel) {
    convert(strip.plane(channel), layout.type, out, channel * picture.area() + pixels_above);
  }
}

void Finisher::convert(std::span<const float> values, ValueType type, std::byte* out,
                       std::size_t offset) const {
  switch (type) {
    case ValueType::kUint8:
      kernels_.to_uint8(values, reinterpret_cast<std::uint8_t*>(out) + offset);
      break;
    case ValueType::kFloat32:
      kernels_.to_float32(values, reinterpret_cast<float*>(out) + offset);
      break;
    case ValueType::kFloat16:
      kernels_.to_float16(values, reinterpret_cast<std::uint16_t*>(out) + offset);
      break;
    case ValueType::kBfloat16:
      kernels_.to_bfloat16(values, reinterpret_cast<std::uint16_t*>(out) + offset);
      break;
  }
}

}  // namespace tuppence
