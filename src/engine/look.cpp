// From a picture's options to its `Look`.

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "engine/engine_state.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

struct ExposureOfLights {
  float least = 1;  ///< Of those that came with one.
  bool are_mixed = false;

  /// A light of the program's own shows that the scene is lit in other units.
  [[nodiscard]] float by_default() const { return are_mixed ? 1 : least; }
};

ExposureOfLights exposure_of_lights(const Scene& scene, Layers layers) {
  const SceneData& data = SceneData::of(scene);
  ExposureOfLights all;
  for (std::size_t i = 0; i < data.lights.owners().size(); ++i) {
    const std::uint32_t node = data.lights.owners()[i];
    const float intensity = data.lights.components()[i].intensity;
    if (intensity == 0 || !data.draws_node(node, layers)) continue;
    const SceneData::LightExposure* own = data.light_exposures.find(node);
    if (own != nullptr && own->intensity == intensity) {
      all.least = std::min(all.least, own->exposure);
    } else {
      all.are_mixed = true;
    }
  }
  return all;
}

/// Most panoramas are scaled to look right at an exposure of 1, and only a few are calibrated.
bool is_in_real_units(const CookedEnvironment& environment, float scale) {
  // An RGB9E5 texel is below 2 to the power of its exponent less 15.
  const std::span irradiance =
      environment.texels.subspan(static_cast<std::size_t>(environment.levels.back().first_texel));
  return std::ldexp(scale, static_cast<int>(std::ranges::max(irradiance) >> 27) - 15) >
         least_real_radiance;
}

}  // namespace

void check_look(const Background& background, std::optional<float> exposure) {
  if (exposure && (!std::isfinite(*exposure) || *exposure < 0)) {
    fail("exposure is {}, but must be finite and not negative", *exposure);
  }
  if (const auto* color = std::get_if<Color>(&background); color != nullptr && !is_valid(*color)) {
    fail("the background's channels must be finite and not negative");
  }
}

Look look_of(const Environment& environment, const Background& background, ToneMap tone_map,
             std::optional<float> exposure, const Scene& scene, Layers layers) {
  const ExposureOfLights lights = exposure_of_lights(scene, layers);
  Look look = {CookedEnvironment::of(environment), background, tone_map,
               exposure.value_or(lights.by_default())};
  look.unlit_white = 1 / std::clamp(look.exposure, lights.least, 1.0f);
  if (look.environment == nullptr) return look;
  look.environment_scale = look.environment->scale * environment.intensity();
  if (look.unlit_white != 1 && !is_in_real_units(*look.environment, look.environment_scale)) {
    look.environment_scale *= look.unlit_white;
  }
  if (environment.rotation() != Quat(1, 0, 0, 0)) {
    look.environment_from_world = glm::mat3_cast(glm::conjugate(environment.rotation()));
  }
  return look;
}

float exposure_of(const Scene& scene, const RenderOptions& options) {
  return options.exposure.value_or(exposure_of_lights(scene, options.layers).by_default());
}

}  // namespace spinney
