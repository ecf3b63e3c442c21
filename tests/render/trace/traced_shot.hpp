#pragma once

#include "core/affine.hpp"
#include "support/shot.hpp"

namespace spinney::test {

inline Material lambertian(float albedo) {
  return {.base_color = {albedo, albedo, albedo}, .specular = 0};
}

inline Environment even_sky(float radiance = 1) {
  return Environment(HdrImage{{8, 4}, std::vector(32, Color{radiance, radiance, radiance})});
}

/// Small, and for `best` without a denoiser.
inline Shot traced_shot(Quality quality = Quality::best, int paths = 64) {
  Shot shot;
  shot.options.size = {16, 16};
  shot.options.quality = quality;
  shot.options.tracing = {.denoiser = Denoiser::none};
  if (quality == Quality::best) shot.options.tracing.paths = paths;
  return shot;
}

inline Raster<Vec4> radiance_of(Shot& shot, int threads = 1) {
  return shot.outputs({Output::radiance}, threads).radiance;
}

/// Over the square of this side in the middle, or all of it.
inline Vec4 mean_of(const Raster<Vec4>& picture, int side = 0) {
  const Size size = side == 0 ? picture.size : Size{side, side};
  Vec4 sum(0);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      sum += picture.at(x + (picture.size.width - size.width) / 2,
                        y + (picture.size.height - size.height) / 2);
    }
  }
  return sum / static_cast<float>(size.area());
}

/// A square that faces +z.
inline Entity add_square(Shot& shot, const Material& material, double side, const DVec3& center) {
  return shot.add(make_plane({meters(side), meters(side)}), material, {.translation = center});
}

/// Looks at a tiny patch of the plane z = 0 round a point, from so near that nothing is in the way.
inline void look_closely_at(Shot& shot, double x, double y) {
  shot.options.camera = Viewpoint{{.translation = {x, y, 0.05}}, {Orthographic{0.002_m}}};
}

}  // namespace spinney::test
