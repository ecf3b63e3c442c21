// The part of `Scene` that keeps cameras, skeletals, lights and fog.
#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

const Camera* Scene::camera(Entity entity) const {
  return data_->cameras.find(data_->index_of(entity, "Scene::camera"));
}

void Scene::set_camera(Entity entity, const Camera& camera) {
  with_place("Scene::set_camera", [&] { check_camera(camera); });
  data_->cameras.set(data_->index_of(entity, "Scene::set_camera"), camera);
}

void Scene::remove_camera(Entity entity) {
  data_->cameras.erase(data_->index_of(entity, "Scene::remove_camera"));
  if (data_->active_camera == entity) data_->active_camera = {};
}

Entity Scene::active_camera() const {
  return contains(data_->active_camera) ? data_->active_camera : Entity();
}

void Scene::set_active_camera(Entity entity) {
  if (entity &&
      data_->cameras.find(data_->index_of(entity, "Scene::set_active_camera")) == nullptr) {
    fail("Scene::set_active_camera: entity {} has no camera", entity.index());
  }
  data_->active_camera = entity;
}

const Skeletal* Scene::skeletal(Entity entity) const {
  return data_->skeletals.find(data_->index_of(entity, "Scene::skeletal"));
}

void Scene::set_skeletal(Entity entity, Skeletal skeletal) {
  constexpr std::string_view function = "Scene::set_skeletal";
  const std::uint32_t node = data_->index_of(entity, function);
  for (const Entity joint : skeletal.joints) data_->index_of(joint, function);
  const std::vector<Affine>& binds = skeletal.inverse_binds;
  if (!binds.empty() && binds.size() != skeletal.joints.size()) {
    fail("{}: there are {} inverse binds for {} joints", function, binds.size(),
         skeletal.joints.size());
  }
  for (std::size_t i = 0; i < binds.size(); ++i) {
    if (!is_finite(binds[i])) fail("{}: inverse bind {} is not finite", function, i);
  }
  if (skeletal.joints.empty()) {
    data_->skeletals.erase(node);
  } else {
    data_->skeletals.set(node, std::move(skeletal));
  }
  data_->mesh_tree.note_moved(node);
}

const Light* Scene::light(Entity entity) const {
  return data_->lights.find(data_->index_of(entity, "Scene::light"));
}

void Scene::set_light(Entity entity, const Light& light) {
  with_place("Scene::set_light", [&] { check_light(light); });
  data_->lights.set(data_->index_of(entity, "Scene::set_light"), light);
}

void Scene::remove_light(Entity entity) {
  const std::uint32_t node = data_->index_of(entity, "Scene::remove_light");
  data_->lights.erase(node);
  data_->light_targets.erase(node);
  data_->light_exposures.erase(node);
}

Entity Scene::light_target(Entity entity) const {
  const Entity* target = data_->light_targets.find(data_->index_of(entity, "Scene::light_target"));
  return target != nullptr && contains(*target) ? *target : Entity();
}

void Scene::set_light_target(Entity entity, Entity target) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_light_target");
  if (data_->lights.find(node) == nullptr) {
    fail("Scene::set_light_target: entity {} has no light", node);
  }
  if (target) data_->index_of(target, "Scene::set_light_target");
  data_->light_targets.set(node, target);
}

const std::optional<Fog>& Scene::fog() const { return data_->fog; }

void Scene::set_fog(const std::optional<Fog>& fog) {
  if (fog) with_place("Scene::set_fog", [&] { check_fog(*fog); });
  data_->fog = fog;
}

}  // namespace spinney
