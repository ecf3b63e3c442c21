#include "spinney/scene/normalize.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "scene/reach.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

void scale_length(std::optional<Length>& length, double factor) {
  if (length) length = *length * factor;
}

void scale_light(Scene& scene, Entity node, Light light, double factor) {
  if (light.type == LightType::point || light.type == LightType::spot) {
    const float before = light.intensity;
    light.intensity *= static_cast<float>(std::pow(factor, light.decay));
    SceneData::LightExposure* own = SceneData::of(scene).light_exposures.find(node.index());
    if (own != nullptr && own->intensity == before) own->intensity = light.intensity;
  }
  scale_length(light.range, factor);
  light.radius = light.radius * factor;
  if (light.type == LightType::rectangle) {
    light.width = light.width * factor;
    light.height = light.height * factor;
  }
  scale_length(light.shadow.distance, factor);
  light.shadow.near = light.shadow.near * factor;
  scene.set_light(node, light);
}

void scale_camera(Scene& scene, Entity node, Camera camera, double factor) {
  scale_length(camera.near_plane, factor);
  scale_length(camera.far_plane, factor);
  if (auto* lens = std::get_if<Orthographic>(&camera.lens)) lens->height = lens->height * factor;
  scene.set_camera(node, camera);
}

void scale_levels(Scene& scene, Entity node, const Lod& lod, double factor) {
  Lod scaled;
  scaled.auto_update = lod.auto_update;
  for (const LodLevel& level : lod.levels()) {
    scaled.add_level({level.node, level.distance * factor, level.hysteresis});
  }
  scene.set_lod(node, std::move(scaled));
}

/// What is in metres, whatever the scale of its node.
void scale_own_lengths(Scene& scene, Assets& assets, Entity node, double factor) {
  if (const Light* light = scene.light(node)) scale_light(scene, node, *light, factor);
  if (const Camera* camera = scene.camera(node)) scale_camera(scene, node, *camera, factor);
  if (const Lod* lod = scene.lod(node)) scale_levels(scene, node, *lod, factor);
  if (Animator* animator = SceneData::of(scene).animators.find(node.index())) {
    animator->scale_lengths(factor);
  }
  const OwnAssets* own = SceneData::of(scene).own_assets.find(node.index());
  for (const MaterialId id :
       own != nullptr ? std::span(own->materials) : std::span<const MaterialId>()) {
    if (!assets.materials.contains(id) || !assets.materials.get(id).attenuation_distance) continue;
    Material material = assets.materials.get(id);
    scale_length(material.attenuation_distance, factor);
    assets.materials.set(id, std::move(material));
  }
}

}  // namespace

double normalize_model(Scene& scene, Assets& assets, Entity root) {
  const SceneData& data = SceneData::of(scene);
  data.index_of(root, "normalize_model");
  if (scene.parent(root)) fail("normalize_model: entity {} has a parent", root.index());
  scene.update();
  const Box box = box_around(scene, assets, {Vertices::that_show, all_layers, {&root, 1}});
  if (box.empty()) return 1;
  const double longest = std::max({box.size().x, box.size().y, box.size().z});
  // A node's scale is a float, and the move must suit it exactly.
  const float scale = longest > 0 ? static_cast<float>(1 / longest) : 1;
  const Transform old = scene.transform(root);
  scene.set_transform(
      root, {(old.translation - box.center()) * double{scale}, old.rotation, old.scale * scale});
  std::vector<Entity> nodes;
  data.hierarchy.walk(root.index(), [&](std::uint32_t node) {
    nodes.push_back(data.entity_at(node));
    return true;
  });
  for (const Entity node : nodes) scale_own_lengths(scene, assets, node, scale);
  return scale;
}

}  // namespace spinney
