// Takes one rendered picture through a finish. It goes strip by strip through all the steps, so
// the picture is read once and the batch is written once, however many steps there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "loader/finish/finish.h"
#include "loader/finish/finish_kernels.h"

namespace tuppence {

/// Pictures that someone else owns, in the shape (samples, 3, height, width).
struct Rendered {
  const std::uint8_t* levels = nullptr;
  Size size;
  std::span<const std::uint64_t> sample_seeds;
  std::uint64_t batch_seed = 0;

  /// A single sample has no partner, and is left as it is.
  [[nodiscard]] Mix mix_for(const Finish& finish) const;
};

/// For one thread. It keeps its working memory from picture to picture.
class Finisher {
 public:
  explicit Finisher(const FinishKernels& kernels = usable_finish_kernels().front())
      : kernels_(kernels) {}

  /// Writes one sample of the batch at `out`. Without mixing, no other sample is read.
  void write(const Finish& finish, const Rendered& batch, std::size_t place, std::byte* out);

 private:
  /// A picture on its way through the steps.
  struct Subject {
    const std::uint8_t* levels = nullptr;
    std::vector<Erasure> erasures;  ///< By step.
    std::vector<float> values;
    Strip strip;

    void reset(const Finish& finish, const Rendered& batch, std::size_t place);
  };

  void load(Subject& subject, Size picture, const Rect& rows) const;
  void apply(const FinishStep& step, const Erasure& erasure, const Strip& strip) const;
  void mix_in_partner(const Mix& mix, bool is_on_levels) const;
  void store(const Layout& layout, Size picture, std::byte* out);
  void convert(std::span<const float> values, ValueType type, std::byte* out,
               std::size_t offset) const;

  FinishKernels kernels_;
  Subject own_;
  Subject partner_;
  std::vector<float> interleaved_;
};

}  // namespace tuppence
