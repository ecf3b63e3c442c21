#include "spinney/scene/create.hpp"

#include "assets/checks.hpp"
#include "core/fail.hpp"

namespace spinney {

Entity create_group(Scene& scene, const NodeOptions& node) {
  return scene.create(node.name, node.transform, node.parent);
}

Entity create_mesh(Scene& scene, GeometryId geometry, MaterialId material, const NodeOptions& node,
                   const MeshRenderer& renderer) {
  const MeshRenderer own_renderer = renderer;  // It may point into columns that are about to grow.
  const Entity entity = create_group(scene, node);
  scene.set_mesh_renderer(scene.add_mesh({geometry, material, entity}), own_renderer);
  return entity;
}

Entity create_camera(Scene& scene, const Camera& camera, const NodeOptions& node) {
  with_place("create_camera", [&] { check_camera(camera); });
  const Entity entity = create_group(scene, node);
  scene.set_camera(entity, camera);
  return entity;
}

Entity create_light(Scene& scene, const Light& light, const NodeOptions& node) {
  with_place("create_light", [&] { check_light(light); });
  const Entity entity = create_group(scene, node);
  scene.set_light(entity, light);
  return entity;
}

}  // namespace spinney
