#include "spinney/scene/scene.hpp"

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

using detail::Ids;

std::uint32_t index_of(const SceneData& data, Entity entity, std::string_view function) {
  return Ids::checked(entity, data.entity_generations, function, "entity");
}

std::uint32_t index_of(const SceneData& data, MeshId id, std::string_view function) {
  return Ids::checked(id, data.mesh_generations, function, "mesh");
}

std::uint32_t parent_index(const SceneData& data, Entity parent, std::string_view function) {
  return parent ? index_of(data, parent, function) : Hierarchy::no_node;
}

}  // namespace

const Geometry& SceneData::geometry_of(std::uint32_t mesh, const Assets& assets) const {
  const GeometryId id = meshes[mesh].geometry;
  if (!assets.geometries.contains(id))
    fail("{}: its geometry is not in these assets", describe_mesh(mesh));
  return assets.geometries.get(id);
}

const Material& SceneData::material_of(std::uint32_t mesh, const Assets& assets) const {
  const MaterialId id = meshes[mesh].material;
  if (!assets.materials.contains(id))
    fail("{}: its material is not in these assets", describe_mesh(mesh));
  return assets.materials.get(id);
}

std::string SceneData::describe_mesh(std::uint32_t mesh) const {
  const std::uint32_t node = meshes[mesh].node.index();
  const std::string* name = names.find(node);
  return name != nullptr ? fmt::format("mesh {} on node \"{}\"", mesh, *name)
                         : fmt::format("mesh {} on node {}", mesh, node);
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
  data_->entity_generations.push_back(Ids::new_generation());
  if (!own_name.empty()) data_->names.set(node, std::move(own_name));
  return data_->entity_at(node);
}

bool Scene::contains(Entity entity) const {
  return Ids::is_alive(entity, data_->entity_generations);
}

std::size_t Scene::entity_count() const { return data_->entity_generations.size(); }

std::string_view Scene::name(Entity entity) const {
  const std::string* name = data_->names.find(index_of(*data_, entity, "Scene::name"));
  return name != nullptr ? std::string_view(*name) : std::string_view();
}

void Scene::set_name(Entity entity, std::string_view name) {
  data_->names.set(index_of(*data_, entity, "Scene::set_name"), std::string(name));
}

const Transform& Scene::transform(Entity entity) const {
  return data_->hierarchy.transform(index_of(*data_, entity, "Scene::transform"));
}

void Scene::set_transform(Entity entity, const Transform& transform) {
  with_place("Scene::set_transform", [&] { check_transform(transform); });
  data_->hierarchy.set_transform(index_of(*data_, entity, "Scene::set_transform"), transform);
}

Entity Scene::parent(Entity entity) const {
  return data_->entity_at(data_->hierarchy.parent(index_of(*data_, entity, "Scene::parent")));
}

std::vector<Entity> Scene::children(Entity entity) const {
  std::vector<Entity> entities;
  for (const std::uint32_t child :
       data_->hierarchy.children(index_of(*data_, entity, "Scene::children"))) {
    entities.push_back(data_->entity_at(child));
  }
  return entities;
}

void Scene::set_parent(Entity entity, Entity parent) {
  const std::uint32_t node = index_of(*data_, entity, "Scene::set_parent");
  const std::uint32_t above = parent_index(*data_, parent, "Scene::set_parent");
  if (data_->hierarchy.is_within(above, node)) {
    fail("Scene::set_parent: putting entity {} under entity {} would make a cycle", node, above);
  }
  data_->hierarchy.set_parent(node, above);
}

DAffine Scene::world_matrix(Entity entity) const {
  return data_->hierarchy.world_matrix(index_of(*data_, entity, "Scene::world_matrix"));
}

void Scene::update() { data_->hierarchy.update(); }

MeshId Scene::add_mesh(const Mesh& mesh) {
  index_of(*data_, mesh.node, "Scene::add_mesh");
  data_->meshes.push_back(mesh);
  data_->mesh_generations.push_back(Ids::new_generation());
  return Ids::make<MeshId>(data_->meshes.size() - 1, data_->mesh_generations.back());
}

MeshId Scene::add_mesh(const Mesh& mesh, Instances instances) {
  const MeshId id = add_mesh(mesh);
  data_->instances.set(id.index(), std::move(instances));
  return id;
}

const Mesh& Scene::mesh(MeshId id) const {
  return data_->meshes[index_of(*data_, id, "Scene::mesh")];
}

void Scene::set_mesh(MeshId id, const Mesh& mesh) {
  index_of(*data_, mesh.node, "Scene::set_mesh");
  data_->meshes[index_of(*data_, id, "Scene::set_mesh")] = mesh;
}

const Instances* Scene::instances(MeshId id) const {
  return data_->instances.find(index_of(*data_, id, "Scene::instances"));
}

std::vector<MeshId> Scene::meshes() const {
  std::vector<MeshId> ids;
  ids.reserve(data_->meshes.size());
  for (const std::uint32_t generation : data_->mesh_generations) {
    ids.push_back(Ids::make<MeshId>(ids.size(), generation));
  }
  return ids;
}

const Camera* Scene::camera(Entity entity) const {
  return data_->cameras.find(index_of(*data_, entity, "Scene::camera"));
}

void Scene::set_camera(Entity entity, const Camera& camera) {
  with_place("Scene::set_camera", [&] { check_camera(camera); });
  data_->cameras.set(index_of(*data_, entity, "Scene::set_camera"), camera);
}

const Light* Scene::light(Entity entity) const {
  return data_->lights.find(index_of(*data_, entity, "Scene::light"));
}

void Scene::set_light(Entity entity, const Light& light) {
  with_place("Scene::set_light", [&] { check_light(light); });
  data_->lights.set(index_of(*data_, entity, "Scene::set_light"), light);
}

}  // namespace spinney
