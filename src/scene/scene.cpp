// The part of `Scene` that keeps nodes.
#include "spinney/scene/scene.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

using detail::Ids;

std::uint32_t parent_index(const SceneData& data, Entity parent, std::string_view function) {
  return parent ? data.index_of(parent, function) : Hierarchy::no_node;
}

}  // namespace

bool SceneData::draws_node(std::uint32_t node, Layers layers, std::span<const Entity> roots) const {
  const auto is_above = [&](Entity root) { return hierarchy.is_within(node, root.index()); };
  return draws_node(node, layers) && (roots.empty() || std::ranges::any_of(roots, is_above));
}

bool SceneData::has_more_than_meshes(std::uint32_t node) const {
  return user_data.find(node) != nullptr || labels.find(node) != nullptr ||
         cameras.find(node) != nullptr || lights.find(node) != nullptr ||
         lods.find(node) != nullptr || fields.find(node) != nullptr ||
         effects.find(node) != nullptr || skeletals.find(node) != nullptr ||
         animators.find(node) != nullptr || own_assets.find(node) != nullptr ||
         std::ranges::any_of(component_pools, [&](const auto& pool) { return pool->has(node); });
}

Scene::Scene() : data_(std::make_unique<SceneData>()) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Entity Scene::create(std::string_view name, const Transform& transform, Entity parent) {
  with_place("Scene::create", [&] { check_transform(transform); });
  // The arguments may point into this scene, whose columns are about to grow.
  std::string own_name(name);
  const Transform own_transform = transform;
  const std::uint32_t node =
      data_->hierarchy.add(own_transform, parent_index(*data_, parent, "Scene::create"));
  if (node == data_->nodes.size()) {
    data_->nodes.emplace_back();
    data_->entity_generations.emplace_back();
  }
  data_->entity_generations[node] = Ids::new_generation();
  if (!own_name.empty()) data_->names.set(node, std::move(own_name));
  return data_->entity_at(node);
}

void Scene::destroy(Entity entity) {
  const std::uint32_t root = data_->index_of(entity, "Scene::destroy");
  if (data_->queue.holds_back([=](Scene& scene) {
        if (scene.contains(entity)) scene.destroy(entity);
      })) {
    return;
  }
  std::vector<std::uint32_t> doomed;
  data_->hierarchy.walk(root, [&](std::uint32_t node) {
    doomed.push_back(node);
    return true;
  });
  data_->release_level(entity);
  // Children first.
  for (; !doomed.empty(); doomed.pop_back()) {
    const std::uint32_t node = doomed.back();
    while (data_->nodes[node].last_mesh != SceneData::no_mesh) {
      remove_mesh(data_->mesh_at(data_->nodes[node].last_mesh));
    }
    data_->hierarchy.remove(node);
    data_->nodes[node] = {};
    data_->names.erase(node);
    data_->user_data.erase(node);
    data_->labels.erase(node);
    data_->ids.forget_node(node);
    data_->cameras.erase(node);
    data_->lights.erase(node);
    data_->light_targets.erase(node);
    data_->lods.erase(node);
    data_->light_exposures.erase(node);
    data_->grounds.erase(node);
    data_->fields.erase(node);
    data_->effects.erase(node);
    data_->skeletals.erase(node);
    data_->animators.erase(node);
    data_->joint_values.erase(node);
    data_->own_assets.erase(node);
    for (const std::unique_ptr<ComponentPool>& pool : data_->component_pools) pool->erase(node);
    data_->entity_generations[node] = 0;
  }
}

bool Scene::contains(Entity entity) const {
  return Ids::is_alive(entity, data_->entity_generations);
}

std::size_t Scene::entity_count() const { return data_->hierarchy.count(); }

std::vector<Entity> Scene::nodes() const {
  std::vector<Entity> entities;
  for (std::uint32_t node = 0; node < data_->nodes.size(); ++node) {
    if (data_->entity_generations[node] != 0) entities.push_back(data_->entity_at(node));
  }
  return entities;
}

std::vector<Entity> Scene::roots() const {
  std::vector<Entity> entities = nodes();
  std::erase_if(entities, [&](Entity entity) { return static_cast<bool>(parent(entity)); });
  return entities;
}

std::string_view Scene::name(Entity entity) const {
  const std::string* name = data_->names.find(data_->index_of(entity, "Scene::name"));
  return name != nullptr ? std::string_view(*name) : std::string_view();
}

void Scene::set_name(Entity entity, std::string_view name) {
  data_->names.set(data_->index_of(entity, "Scene::set_name"), std::string(name));
}

bool Scene::is_visible(Entity entity) const {
  return data_->hierarchy.is_visible(data_->index_of(entity, "Scene::is_visible"));
}

void Scene::set_visible(Entity entity, bool visible) {
  data_->hierarchy.set_visible(data_->index_of(entity, "Scene::set_visible"), visible);
}

bool Scene::is_shown(Entity entity) const {
  return data_->hierarchy.is_shown(data_->index_of(entity, "Scene::is_shown"));
}

Layers Scene::layers(Entity entity) const {
  return data_->nodes[data_->index_of(entity, "Scene::layers")].layers;
}

void Scene::set_layers(Entity entity, Layers layers) {
  data_->nodes[data_->index_of(entity, "Scene::set_layers")].layers = layers;
}

int Scene::render_order(Entity entity) const {
  return data_->nodes[data_->index_of(entity, "Scene::render_order")].render_order;
}

void Scene::set_render_order(Entity entity, int order) {
  data_->nodes[data_->index_of(entity, "Scene::set_render_order")].render_order = order;
}

std::uint32_t Scene::id(Entity entity) {
  const std::uint32_t node = data_->index_of(entity, "Scene::id");
  data_->ids.grow_to(data_->nodes.size());
  return data_->ids.give_to_node(node);
}

std::uint32_t Scene::label(Entity entity) const {
  data_->index_of(entity, "Scene::label");
  const std::uint32_t* label = data_->labels.find(object_of(entity).index());
  return label != nullptr ? *label : 0;
}

void Scene::set_label(Entity entity, std::optional<std::uint32_t> label) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_label");
  if (label) {
    data_->labels.set(node, *label);
  } else {
    data_->labels.erase(node);
  }
}

Entity Scene::object_of(Entity entity) const {
  std::uint32_t node = data_->index_of(entity, "Scene::object_of");
  while (!data_->is_object(node)) node = data_->hierarchy.parent(node);
  return data_->entity_at(node);
}

const std::any* Scene::user_data(Entity entity) const {
  return data_->user_data.find(data_->index_of(entity, "Scene::user_data"));
}

void Scene::set_user_data(Entity entity, std::any data) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_user_data");
  if (data.has_value()) {
    data_->user_data.set(node, std::move(data));
  } else {
    data_->user_data.erase(node);
  }
}

const Transform& Scene::transform(Entity entity) const {
  return data_->hierarchy.transform(data_->index_of(entity, "Scene::transform"));
}

void Scene::set_transform(Entity entity, const Transform& transform) {
  with_place("Scene::set_transform", [&] { check_transform(transform); });
  const std::uint32_t node = data_->index_of(entity, "Scene::set_transform");
  data_->hierarchy.set_transform(node, transform);
  data_->mesh_tree.note_moved(node);
}

void Scene::set_translation(Entity entity, const DVec3& translation) {
  const Transform& old = transform(entity);
  set_transform(entity, {translation, old.rotation, old.scale});
}

void Scene::set_rotation(Entity entity, const Quat& rotation) {
  const Transform& old = transform(entity);
  set_transform(entity, {old.translation, rotation, old.scale});
}

Entity Scene::parent(Entity entity) const {
  return data_->entity_at(data_->hierarchy.parent(data_->index_of(entity, "Scene::parent")));
}

std::vector<Entity> Scene::children(Entity entity) const {
  std::vector<Entity> entities;
  for (const std::uint32_t child :
       data_->hierarchy.children(data_->index_of(entity, "Scene::children"))) {
    entities.push_back(data_->entity_at(child));
  }
  return entities;
}

Entity Scene::find_child(Entity entity, std::string_view name) const {
  std::vector<std::uint32_t> stack = {data_->index_of(entity, "Scene::find_child")};
  while (!stack.empty()) {
    const Entity node = data_->entity_at(stack.back());
    if (node != entity && this->name(node) == name) return node;
    stack.pop_back();
    const std::vector<std::uint32_t> below = data_->hierarchy.children(node.index());
    stack.insert(stack.end(), below.rbegin(), below.rend());
  }
  return {};
}

void Scene::set_parent(Entity entity, Entity parent) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_parent");
  const std::uint32_t above = parent_index(*data_, parent, "Scene::set_parent");
  const auto later = [=](Scene& scene) {
    if (scene.contains(entity) && (!parent || scene.contains(parent))) {
      scene.set_parent(entity, parent);
    }
  };
  if (data_->queue.holds_back(later)) return;
  if (data_->hierarchy.is_within(above, node)) {
    fail("Scene::set_parent: putting entity {} under entity {} would make a cycle", node, above);
  }
  if (data_->hierarchy.parent(node) != above) data_->release_level(entity);
  data_->hierarchy.set_parent(node, above);
  data_->mesh_tree.note_moved(node);
}

DAffine Scene::world_matrix(Entity entity) const {
  return data_->hierarchy.world_matrix(data_->index_of(entity, "Scene::world_matrix"));
}

void Scene::update() { data_->hierarchy.update(); }

}  // namespace spinney
