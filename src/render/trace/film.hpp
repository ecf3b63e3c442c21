#pragma once

#include <array>
#include <vector>

#include "render/trace/path.hpp"

namespace spinney::trace {

/// One part of a pixel's light, summed over its paths.
struct LayerSum {
  Vec3 light{0};
  /// The luminance of one half of the paths less that of the other. Each half is stratified, so
  /// this measures the error that is really left, as the paths' variance would not.
  float difference = 0;

  void add(const Vec3& more, float sign) {
    light += more;
    difference += sign * luminance_of(more);
  }
};

/// Sums over a pixel's paths.
struct FilmPixel {
  Vec3 emitted{0};  ///< With the environment, if that is the background.
  Vec3 escaped{0};  ///< To any other background.
  LayerSum direct;
  LayerSum indirect;
  LayerSum glossy;
  LayerSum diffuse_albedo;
  Vec3 glossy_albedo{0};
  Vec3 normal{0};
  float distance = 0;
  float surfaces = 0;  ///< The paths that have those four.
  float fog = 0;
  float glass = 0;        ///< The paths that saw some.
  float see_through = 0;  ///< Those that saw glass or a blended surface.
};

/// Likewise, of the paths that met a shadow catcher.
struct CaughtPixel {
  float count = 0;
  LayerSum shadow;  ///< Its alpha, in each channel.
  Vec4 change{0};   ///< What a full shadow would add to what is behind it.
};

struct Film {
  Size size{};
  std::vector<FilmPixel> pixels;
  std::vector<CaughtPixel> caught;  ///< Empty in a scene without catchers.
  int paths = 0;
  int balance = 0;  ///< How many more paths the first half has.
};

}  // namespace spinney::trace
