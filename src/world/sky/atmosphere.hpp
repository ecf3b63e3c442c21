#pragma once

#include <array>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney::world {

/// The earth's air. Lengths are in kilometres, and light is for a sun that gives 1 lux above it.
/// A sun's `rise` is the sine of its elevation.
class Atmosphere {
 public:
  static constexpr float earth_radius = 6360;
  static constexpr float eye_height = 0.3f;

  /// A point on a line of sight.
  struct Point {
    float height = 0;
    Vec2 up{0, 1};      ///< The vertical there: along the line's bearing, and along the eye's.
    float horizon = 0;  ///< The rise below which the earth hides the sun.
    float row = 0;      ///< Its place in the tables, from 0 to 1.

    /// `way` is level along the bearing, and up.
    [[nodiscard]] static Point along(float start_height, const Vec2& way, float distance);
  };

  /// All of a line of sight that does not depend on the sun.
  struct Ray {
    struct Step {
      Point point;
      /// The shares of the light there that are scattered, and then reach the eye.
      Vec3 rayleigh{0};
      Vec3 mie{0};
    };
    std::array<Step, 24> steps;
    Vec3 from_ground{0};  ///< The transmittance, if it ends there.
  };

  /// Light that is scattered into a ray. The first two lack their phase functions.
  struct InScatter {
    Vec3 rayleigh{0};
    Vec3 mie{0};
    Vec3 multiple{0};

    /// `cosine` is between the ray and the sun.
    [[nodiscard]] Vec3 radiance(float cosine) const;
  };

  /// Its tables are made on first use.
  [[nodiscard]] static const Atmosphere& earth();

  [[nodiscard]] static Ray ray(float height, float elevation);
  /// From the eye.
  [[nodiscard]] static Ray view_ray(float elevation);

  /// `sun` is the direction to it, in the terms of `Point::up`.
  [[nodiscard]] InScatter in_scatter(const Ray& ray, const Vec2& sun) const;
  /// What is left of the sun's light at a point.
  [[nodiscard]] Vec3 transmittance(const Point& point, float rise) const;

 private:
  Atmosphere();
  void tabulate_transmittance();
  void tabulate_multiple_scattering();

  Raster<Vec3> transmittance_{Size{64, 32}};
  /// Fourth roots, between which a straight line follows the steep fall of twilight.
  Raster<Vec3> multiple_{Size{48, 12}};
};

/// Cornette and Shanks's phase function, where `g` is about the mean cosine.
[[nodiscard]] float mie_phase(float cosine, float g);

}  // namespace spinney::world
