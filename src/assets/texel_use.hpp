#pragma once

#include <set>

#include "geometry/cooked_geometry.hpp"
#include "spinney/assets/material.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// The texels of a picture that a bilinear filter can read on some triangles.
class TexelUse {
 public:
  explicit TexelUse(Size size);

  void add(const CookedGeometry& geometry, MeshletRange meshlets, const TextureMap& map);
  void add_all();

  /// 1 for those in use.
  [[nodiscard]] const Raster<std::uint8_t>& mask() const { return mask_; }

 private:
  /// In texels, with their centres at whole numbers.
  using Corners = std::array<Vec2, 3>;

  void add(const Corners& corners, const Sampler& sampler);

  Raster<std::uint8_t> mask_;
  std::set<std::array<float, 6>> seen_;  ///< A tree's leaves all have the same few large triangles.
  double budget_;                        ///< In texels. Past it, all of them count as used.
};

}  // namespace spinney
