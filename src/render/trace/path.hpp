#pragma once

#include <optional>

#include "render/trace/lit_world.hpp"

namespace spinney::trace {

struct PathSettings {
  int bounces = 0;
  float texture_blur = 1;  ///< The share of a pixel's side that a lookup stands for.
  /// A path goes on for certain while it carries more than 1 over this, or half of that after
  /// its first bounce. At 3, the time to a given error is least, indoors and out.
  float persistence = 3;

  // These trade truth for less noise.

  /// Once light has been spread, later lobes are at least this rough: Kaplanyan and Dachsbacher,
  /// "Path Space Regularization", 2013.
  float least_roughness = 0;
  float brightest = std::numeric_limits<float>::infinity();  ///< Of light that has bounced.
  /// A light whose samples are this dense is too small for paths to find through solid glass, so it
  /// shines straight through, as one without size always does.
  float unrefracted_pdf = std::numeric_limits<float>::infinity();
};

/// Where a path begins, if not at the camera: on a surface that the rasterizer drew, which has its
/// own light from lamps.
struct PathStart {
  float pdf = 0;           ///< With which the ray was chosen.
  float distance = 0;      ///< Of that surface from the eye.
  bool is_spread = false;  ///< Whether the lobe there was rough.
};

/// A path's light, in the parts that a denoiser wants. The surface that they speak of is the first
/// that is no mirror and no clear glass.
struct PathLight {
  Vec3 emitted{0};
  Vec3 direct{0};  ///< Diffuse, from the lights that were aimed at.
  Vec3 indirect{0};
  Vec3 glossy{0};

  /// The share of the background that shows. Its light is in none of the above. For a path from the
  /// camera, that goes for the background behind glass too, unless it is the environment.
  Vec3 escaped{0};
  float first_distance = std::numeric_limits<float>::infinity();  ///< To whatever it met first.
  float fog = 0;
  bool saw_glass = false;
  bool saw_blended = false;

  Vec3 diffuse_albedo{0};
  Vec3 glossy_albedo{0};
  Vec3 normal{0};  ///< Zero if there is no such surface.
  Vec3 position{0};
  float distance = 0;  ///< Along the path.

  // Of a shadow catcher in front of all this.
  bool is_caught = false;
  float shadow = 0;  ///< Its alpha.
  Vec3 shadow_color{0};

  [[nodiscard]] Vec3 total() const { return emitted + direct + indirect + glossy; }
};

/// The sampler's dimensions before this are the caller's.
inline constexpr std::uint32_t first_path_dimension = 8;

[[nodiscard]] PathLight follow_path(const LitWorld& scene, const PathSettings& settings,
                                    const Sampler& sampler, const Ray& ray,
                                    const std::optional<PathStart>& start = {});

}  // namespace spinney::trace
