#pragma once

#include <vector>

#include "render/list/draw_list.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// A light of the scene, relative to the camera's eye.
struct PlacedLight {
  const Light* light = nullptr;
  DVec3 position{0};
  glm::dmat3 world_from_light{1};  ///< A rotation. It shines down -z.

  [[nodiscard]] bool casts_shadow() const {
    return light->cast_shadow && light->type != LightType::ambient &&
           light->type != LightType::hemisphere;
  }

  /// As yet without shadow maps.
  [[nodiscard]] DrawLight to_draw_light() const;
};

/// Replaces `lights` with those of the scene that give any light.
void collect_lights(const Scene& scene, const DVec3& eye, Layers layers,
                    std::vector<PlacedLight>& lights);

}  // namespace spinney
