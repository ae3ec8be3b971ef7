// A Gaussian blur that reflects the picture at its edges, as torchvision's does. Each row is
// blurred down and then across, in floats, and rounded once.

#include <cmath>

#include "image/effects/adjustments.h"

namespace tuppence {
namespace {

/// Loops run over whole blocks of floats, so that none has a slow end.
constexpr int kBlock = 64;

/// The weights from the centre outwards, without those that are too small to matter. A zero ends
/// them: given a count, GCC fuses the loops of two taps and then fails to vectorise them.
std::vector<float> half_kernel(int size, double sigma) {
  // Whole numbers at first, since exp differs between CPUs in its last bit.
  constexpr double kAtCentre = 1 << 16;
  std::vector<float> weights{kAtCentre};
  double total = kAtCentre;
  for (int distance = 1; distance <= size / 2; ++distance) {
    const double sigmas = distance / sigma;
    const double weight = std::rint(kAtCentre * std::exp(-0.5 * sigmas * sigmas));
    if (weight == 0) break;
    weights.push_back(static_cast<float>(weight));
    total += 2 * weight;
  }
  for (float& weight : weights) weight = static_cast<float>(weight / total);
  weights.push_back(0);
  return weights;
}

int reflected(int place, int length) {
  return pixel_shown_at(place, length, PaddingMode::kReflect);
}

/// Blurs one block. `neighbours(d)` gives the start of the block that lies `d` pixels away.
template <class Neighbours>
std::array<float, kBlock> blur_block(const float* weights, const Neighbours& neighbours) {
  std::array<float, kBlock> sums;
  const auto* centre = neighbours(0);
  for (int i = 0; i < kBlock; ++i) sums[i] = weights[0] * static_cast<float>(centre[i]);
  for (int distance = 1; weights[distance] > 0; ++distance) {
    const float weight = weights[distance];
    const auto* before = neighbours(-distance);
    const auto* after = neighbours(distance);
    for (int i = 0; i < kBlock; ++i) sums[i] += weight * static_cast<float>(before[i] + after[i]);
  }
  return sums;
}

/// `rows` points at this row's offset in `plane`, amid those of the rows above and below it.
void blur_down(const std::uint8_t* plane, const int* rows, const float* weights, int width,
               float* out) {
  for (int x = 0; x < width; x += kBlock) {
    std::ranges::copy(blur_block(weights, [=](int d) { return plane + rows[d] + x; }), out + x);
  }
}

void blur_across(const float* line, const float* weights, int width, std::uint8_t* out) {
  for (int x = 0; x < width; x += kBlock) {
    const auto sums = blur_block(weights, [=](int d) { return line + x + d; });
    std::array<std::uint8_t, kBlock> levels;
    for (int i = 0; i < kBlock; ++i) levels[i] = to_level(sums[i] + 0.5F);
    std::copy_n(levels.begin(), std::min(kBlock, width - x), out + x);
  }
}

}  // namespace

void apply_effect(const Blur& blur, const Planes& picture, Workspace& workspace) {
  const auto [width, height] = picture.whole;
  const std::vector<float> across = half_kernel(blur.kernel.width, blur.sigma);
  const std::vector<float> down = half_kernel(blur.kernel.height, blur.sigma);
  const int reach_across = static_cast<int>(across.size()) - 2;
  const int reach_down = static_cast<int>(down.size()) - 2;

  workspace.words.clear();
  for (int y = -reach_down; y < height + reach_down; ++y) {
    workspace.words.push_back(reflected(y, height) * width);
  }
  workspace.bytes.resize(picture.whole.area() + kBlock);
  workspace.floats.resize(width + 2 * reach_across + kBlock);
  float* line = &workspace.floats[reach_across];

  for (int channel = 0; channel < kChannels; ++channel) {
    std::ranges::copy(plane_of(picture, channel), workspace.bytes.begin());
    for (int y = 0; y < height; ++y) {
      vectorised<blur_down>(workspace.instructions, workspace.bytes.data(),
                            &workspace.words[reach_down + y], down.data(), width, line);
      for (int x = 1; x <= reach_across; ++x) {
        line[-x] = line[reflected(-x, width)];
        line[width - 1 + x] = line[reflected(width - 1 + x, width)];
      }
      vectorised<blur_across>(workspace.instructions, line, across.data(), width,
                              picture.row(channel, y));
    }
  }
}

}  // namespace tuppence
