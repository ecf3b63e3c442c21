// The part of `Scene` that keeps meshes.

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

void link_to_node(SceneData& data, std::uint32_t mesh) {
  data.previous_on_node[mesh] =
      std::exchange(data.nodes[data.meshes[mesh].node.index()].last_mesh, mesh);
}

void unlink_from_node(SceneData& data, std::uint32_t mesh) {
  std::uint32_t* link = &data.nodes[data.meshes[mesh].node.index()].last_mesh;
  while (*link != mesh) link = &data.previous_on_node[*link];
  *link = data.previous_on_node[mesh];
}

}  // namespace

const Geometry& SceneData::geometry_of(std::uint32_t mesh, const Assets& assets) const {
  const GeometryId id = meshes[mesh].geometry;
  if (!assets.geometries.contains(id)) {
    fail("{}: its geometry is not in these assets", describe_mesh(mesh));
  }
  return assets.geometries.get(id);
}

const Material& SceneData::material_of(std::uint32_t mesh, MaterialId id,
                                       const Assets& assets) const {
  if (!assets.materials.contains(id)) {
    fail("{}: its material is not in these assets", describe_mesh(mesh));
  }
  return assets.materials.get(id);
}

std::string SceneData::describe_mesh(std::uint32_t mesh) const {
  const std::uint32_t node = meshes[mesh].node.index();
  const std::string* name = names.find(node);
  return name != nullptr ? fmt::format("mesh {} on node \"{}\"", mesh, *name)
                         : fmt::format("mesh {} on node {}", mesh, node);
}

void SceneData::for_each_part(std::uint32_t mesh, const CookedGeometry& geometry,
                              FunctionRef<void(MaterialId, MeshletRange)> visit) const {
  const auto visit_unless_empty = [&](MaterialId material, MeshletRange meshlets) {
    if (meshlets.count > 0) visit(material, meshlets);
  };
  const std::vector<MaterialId>* list = material_lists.find(mesh);
  if (list == nullptr) {
    visit_unless_empty(meshes[mesh].material, geometry.all_meshlets());
    return;
  }
  for (const GeometryGroup& group : geometry.groups) {
    if (group.material < list->size()) {
      visit_unless_empty((*list)[group.material], geometry.meshlets_of(group));
    }
  }
}

MeshId Scene::add_mesh(const Mesh& mesh) {
  data_->index_of(mesh.node, "Scene::add_mesh");
  auto index = static_cast<std::uint32_t>(data_->meshes.size());
  if (data_->free_meshes.empty()) {
    data_->meshes.push_back(mesh);
    data_->mesh_generations.emplace_back();
    data_->previous_on_node.emplace_back();
  } else {
    index = data_->free_meshes.back();
    data_->free_meshes.pop_back();
    data_->meshes[index] = mesh;
  }
  data_->mesh_generations[index] = detail::Ids::new_generation();
  link_to_node(*data_, index);
  return data_->mesh_at(index);
}

MeshId Scene::add_mesh(const Mesh& mesh, Instances instances) {
  const MeshId id = add_mesh(mesh);
  data_->instances.set(id.index(), std::move(instances));
  return id;
}

void Scene::remove_mesh(MeshId id) {
  const std::uint32_t mesh = data_->index_of(id, "Scene::remove_mesh");
  data_->free_meshes.push_back(mesh);
  unlink_from_node(*data_, mesh);
  data_->instances.erase(mesh);
  data_->material_lists.erase(mesh);
  data_->mesh_generations[mesh] = 0;
}

const Mesh& Scene::mesh(MeshId id) const {
  return data_->meshes[data_->index_of(id, "Scene::mesh")];
}

void Scene::set_mesh(MeshId id, const Mesh& mesh) {
  data_->index_of(mesh.node, "Scene::set_mesh");
  const std::uint32_t index = data_->index_of(id, "Scene::set_mesh");
  const bool moves = data_->meshes[index].node != mesh.node;
  if (moves) unlink_from_node(*data_, index);
  data_->meshes[index] = mesh;
  if (moves) link_to_node(*data_, index);
}

const Instances* Scene::instances(MeshId id) const {
  return data_->instances.find(data_->index_of(id, "Scene::instances"));
}

std::vector<MeshId> Scene::meshes() const {
  std::vector<MeshId> ids;
  for (std::uint32_t mesh = 0; mesh < data_->meshes.size(); ++mesh) {
    if (data_->has_mesh(mesh)) ids.push_back(data_->mesh_at(mesh));
  }
  return ids;
}

std::vector<MeshId> Scene::meshes(Entity node) const {
  std::vector<MeshId> ids;
  std::uint32_t mesh = data_->nodes[data_->index_of(node, "Scene::meshes")].last_mesh;
  for (; mesh != SceneData::no_mesh; mesh = data_->previous_on_node[mesh]) {
    ids.push_back(data_->mesh_at(mesh));
  }
  std::ranges::reverse(ids);
  return ids;
}

void Scene::set_materials(MeshId id, std::vector<MaterialId> materials) {
  const std::uint32_t mesh = data_->index_of(id, "Scene::set_materials");
  if (materials.empty()) {
    data_->material_lists.erase(mesh);
  } else {
    data_->material_lists.set(mesh, std::move(materials));
  }
}

std::span<const MaterialId> Scene::materials(MeshId id) const {
  const auto* list = data_->material_lists.find(data_->index_of(id, "Scene::materials"));
  return list != nullptr ? std::span(*list) : std::span<const MaterialId>();
}

MaterialId Scene::group_material(MeshId id, const GeometryGroup& group) const {
  const std::span<const MaterialId> list = materials(id);
  if (list.empty()) return mesh(id).material;
  return group.material < list.size() ? list[group.material] : MaterialId();
}

}  // namespace spinney
