// Takes one encoded picture through a recipe, and gives each of its views.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "image/geometry.h"
#include "image/painter.h"
#include "image/transforms.h"

namespace tuppence {

struct Recipe {
  std::vector<std::vector<Transform>> views;
  bool exif_rotation = true;  ///< Whether a picture is first turned as its EXIF orientation says.
};

/// For one thread. It keeps its working memory from picture to picture.
class Renderer {
 public:
  explicit Renderer(Recipe recipe, const Kernels& kernels = usable_kernels().front());

  /// Reads the header and makes every random choice. If the views are best made from one decode, it
  /// does that too. The bytes must last until all are rendered.
  Result<> prepare(const EncodedImage& encoded, Random random);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] Size size_of(std::size_t view) const { return geometry_.views[view].size(); }

  /// Writes a view of the prepared picture. `out` must have its size.
  Result<> render(std::size_t view, const Planes& out);

  /// In the last call of `render`.
  [[nodiscard]] Duration time_on_effects() const { return painter_.time_on_effects(); }

 private:
  Result<> open();
  Result<> plan(std::size_t view, Random random);

  /// Nothing if it is cheaper for each view to decode its own.
  [[nodiscard]] std::optional<Rect> part_to_share() const;
  Result<DecodedPart> decode(const Rect& part);

  Recipe recipe_;
  Kernels kernels_;
  EncodedImage encoded_;
  std::unique_ptr<Decoder> decoder_;  ///< Null once it has been used, as it can be only once.
  Geometry geometry_;
  std::vector<Framing> framings_;
  std::optional<DecodedPart> shared_;
  std::vector<std::uint8_t> shared_bytes_;
  Painter painter_;
};

}  // namespace tuppence
