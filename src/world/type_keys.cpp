// The keys of a `PlantType`, which recipes and manifests share.

#include "world/keys.hpp"

namespace spinney::world {

void add_keys(Keys keys, PlantType& type) {
  keys.add("name", type.name);
  keys.add("visibility", type.visibility, {0, INFINITY});
  keys.add("fade", type.fade, {0, 0.5});
  keys.add("shadow_level", type.shadow_level, {0, 9});
  keys.add("shadow_distance", type.shadow_distance, {0, INFINITY});
  keys.add("crown_normals", type.has_crown_normals);
  keys.add("sway", type.sway, {0, 4});
  keys.add("translucency", type.translucency, share_range);
  keys.add("anisotropy", type.anisotropy, {1, 16});
  const PlantCollider collider = type.collider.value_or(PlantCollider());
  glm::dvec2 size(collider.radius.in_meters(), collider.height.in_meters());
  keys.add("collider", size, not_negative);
  type.collider = size != glm::dvec2(0)
                      ? std::optional<PlantCollider>({meters(size.x), meters(size.y)})
                      : std::nullopt;
  for (std::optional<Length>* limit : {&type.visibility, &type.shadow_distance}) {
    if (*limit == meters(INFINITY)) limit->reset();
  }
}

}  // namespace spinney::world
