#pragma once

#include <memory>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/render/viewpoint.hpp"

// A rasterizer needs straight lines. So a lens that bends them is drawn as pinhole pictures, its
// faces, which are finer than its own pixels: one if it is narrow, or parts of the sides of a cube.

namespace spinney {

/// Where one of the picture's pixels looks, in the pixels of a face.
struct LensTap {
  std::uint32_t pixel = 0;
  Vec2 center{0};
  Vec2 reach{0};  ///< Half of the width and the height that it covers.

  /// The face's pixel there. Faces have a margin, so it is inside.
  [[nodiscard]] glm::ivec2 nearest() const { return center + 0.5f; }
};

struct LensFace {
  Quat turn{1, 0, 0, 0};  ///< From the camera's own direction.
  Intrinsics intrinsics{};
  Size size{};
  float oversampling = 1;       ///< As in `View`.
  std::vector<LensTap> taps{};  ///< In the order of the rows that they are nearest to.

  [[nodiscard]] Viewpoint viewpoint_from(const Viewpoint& camera) const;
};

struct LensMap {
  std::vector<LensFace> faces{};
  bool has_gaps = false;  ///< Whether any pixel has no ray, and so no tap.
};

/// Keeps the last few maps, since inverting a lens takes longer than drawing through it.
class LensMaps {
 public:
  [[nodiscard]] std::shared_ptr<const LensMap> of(const Camera& camera, Size size);

 private:
  struct Entry {
    std::vector<double> key;
    std::shared_ptr<const LensMap> map;
    std::size_t pixels;
  };

  std::vector<Entry> entries_;  ///< The one that was used last comes first.
};

}  // namespace spinney
