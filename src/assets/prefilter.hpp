#pragma once

#include <span>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// The panorama as an octahedral map, row by row, without a blur.
[[nodiscard]] std::vector<Vec3> mirror_level(const Raster<Vec3>& panorama, int side);

/// Blurs a panorama as rough surfaces reflect it.
class Prefilter {
 public:
  /// Takes radiance that is finite and not negative. It is cut into `finest_patches`, whose sides
  /// are powers of two, and which should be narrower than the narrowest lobe.
  Prefilter(const Raster<Vec3>& panorama, Size finest_patches);

  /// An octahedral map, row by row. `side` is a multiple of 4, and `roughness` is above 0.
  [[nodiscard]] std::vector<Vec3> blur(int side, float roughness) const;

 private:
  /// A piece of the panorama, taken as one small light.
  struct Patch {
    Vec3 direction{0};  ///< To its centre of brightness, which keeps a sun where it is.
    float solid_angle = 0;
    Vec3 flux{0};
  };

  struct Lobe;

  void choose_patches(const Lobe& lobe, std::size_t level, int x, int y,
                      std::vector<Patch>& chosen) const;
  void blur_block(int left, int top, int side, float roughness, std::vector<Patch>& scratch,
                  std::span<Vec3> map) const;

  /// A quadtree: each level has half the rows and columns of the one before.
  std::vector<Raster<Patch>> levels_;
};

}  // namespace spinney
