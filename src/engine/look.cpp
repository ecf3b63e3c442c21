// From a picture's options to its `Look`.

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "engine/engine_state.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// A light of the program's own shows that the scene is lit in other units.
float exposure_for_lights(const Scene& scene, Layers layers) {
  const SceneData& data = SceneData::of(scene);
  float least = 1;
  for (std::size_t i = 0; i < data.lights.owners().size(); ++i) {
    const std::uint32_t node = data.lights.owners()[i];
    const float intensity = data.lights.components()[i].intensity;
    if (intensity == 0 || !data.draws_node(node, layers)) continue;
    const SceneData::LightExposure* own = data.light_exposures.find(node);
    if (own == nullptr || own->intensity != intensity) return 1;
    least = std::min(least, own->exposure);
  }
  return least;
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

Look EngineState::expose(Look look, const Scene& scene, Layers layers,
                         std::optional<float> exposure) {
  const float for_lights = exposure_for_lights(scene, layers);
  look.exposure = exposure.value_or(for_lights);
  look.unlit_white = 1 / std::clamp(look.exposure, for_lights, 1.0f);
  if (look.unlit_white != 1 && look.environment == CookedEnvironment::of(Environment::studio())) {
    brighter_studio = *look.environment;
    brighter_studio.scale *= look.unlit_white;
    look.environment = &brighter_studio;
  }
  return look;
}

float exposure_of(const Scene& scene, const RenderOptions& options) {
  return options.exposure.value_or(exposure_for_lights(scene, options.layers));
}

}  // namespace spinney
