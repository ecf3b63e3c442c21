// The part of `Scene` that keeps meshes.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

void link_to_node(SceneData& data, std::uint32_t mesh) {
  const std::uint32_t previous =
      std::exchange(data.nodes[data.meshes[mesh].node.index()].last_mesh, mesh);
  data.mesh_links[mesh] = {.previous = previous};
  if (previous != SceneData::no_mesh) data.mesh_links[previous].next = mesh;
}

void unlink_from_node(SceneData& data, std::uint32_t mesh) {
  const auto [previous, next] = data.mesh_links[mesh];
  if (previous != SceneData::no_mesh) data.mesh_links[previous].next = next;
  (next != SceneData::no_mesh ? data.mesh_links[next].previous
                              : data.nodes[data.meshes[mesh].node.index()].last_mesh) = previous;
}

/// The mesh's index. Throws for a batch.
std::uint32_t unbatched(const SceneData& data, MeshId id, std::string_view function) {
  const std::uint32_t mesh = data.index_of(id, function);
  if (data.batch_of(mesh) != nullptr) fail("{}: {} is a batch", function, data.describe_mesh(mesh));
  return mesh;
}

}  // namespace

Instances* SceneData::instances_of(std::uint32_t mesh) const {
  return held_or_null(instances, mesh);
}

BatchedMesh* SceneData::batch_of(std::uint32_t mesh) const { return held_or_null(batches, mesh); }

void SceneData::for_each_drawn_mesh(Layers layers, std::span<const Entity> roots,
                                    FunctionRef<void(std::uint32_t)> visit, Levels levels) const {
  const auto is_wanted = [&](std::uint32_t mesh) {
    if (levels == Levels::shown || lods.owners().empty() || !has_mesh(mesh)) {
      return draws_mesh(mesh, layers);
    }
    std::uint32_t node = meshes[mesh].node.index();
    if ((nodes[node].layers & layers) == 0) return false;
    while (node != Hierarchy::no_node && (hierarchy.is_visible(node) || is_level(node))) {
      node = hierarchy.parent(node);
    }
    return node == Hierarchy::no_node;
  };
  if (roots.empty()) {
    for (std::uint32_t mesh = 0; mesh < meshes.size(); ++mesh) {
      if (is_wanted(mesh)) visit(mesh);
    }
    return;
  }
  // Subtrees may overlap, and the order must be the same as without roots.
  std::vector<std::uint32_t> found;
  for (const Entity root : roots) {
    hierarchy.walk(root.index(), [&](std::uint32_t node) {
      for_each_mesh_on(node, [&](std::uint32_t mesh) { found.push_back(mesh); });
      return true;
    });
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  for (const std::uint32_t mesh : found) {
    if (is_wanted(mesh)) visit(mesh);
  }
}

const Geometry& SceneData::geometry_of(std::uint32_t mesh, GeometryId id,
                                       const Assets& assets) const {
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

MeshId Scene::add_mesh(const Mesh& mesh) {
  data_->index_of(mesh.node, "Scene::add_mesh");
  auto index = static_cast<std::uint32_t>(data_->meshes.size());
  if (data_->free_meshes.empty()) {
    data_->meshes.push_back(mesh);
    data_->mesh_generations.emplace_back();
    data_->mesh_links.emplace_back();
    data_->mesh_renderers.emplace_back();
  } else {
    index = data_->free_meshes.back();
    data_->free_meshes.pop_back();
    data_->meshes[index] = mesh;
    data_->mesh_renderers[index] = {};
  }
  data_->mesh_generations[index] = detail::Ids::new_generation();
  link_to_node(*data_, index);
  data_->mesh_tree.note_changed(index);
  return data_->mesh_at(index);
}

MeshId Scene::add_mesh(const Mesh& mesh, Instances instances) {
  const MeshId id = add_mesh(mesh);
  data_->instances.set(id.index(), std::make_unique<Instances>(std::move(instances)));
  return id;
}

MeshId Scene::add_batch(MaterialId material, Entity node, BatchedMesh batch) {
  data_->index_of(node, "Scene::add_batch");
  const MeshId id = add_mesh({.material = material, .node = node});
  data_->batches.set(id.index(), std::make_unique<BatchedMesh>(std::move(batch)));
  return id;
}

void Scene::remove_mesh(MeshId id) {
  const std::uint32_t mesh = data_->index_of(id, "Scene::remove_mesh");
  const auto later = [id](Scene& scene) {
    if (detail::Ids::is_alive(id, scene.data_->mesh_generations)) scene.remove_mesh(id);
  };
  if (data_->queue.holds_back(later)) return;
  data_->free_meshes.push_back(mesh);
  unlink_from_node(*data_, mesh);
  data_->instances.erase(mesh);
  data_->batches.erase(mesh);
  data_->ids.meshes.erase(mesh);
  data_->morph_weights.erase(mesh);
  data_->material_lists.erase(mesh);
  data_->mesh_tree.note_changed(mesh);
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
  data_->mesh_tree.note_changed(index);
}

const MeshRenderer& Scene::mesh_renderer(MeshId id) const {
  return data_->mesh_renderers[data_->index_of(id, "Scene::mesh_renderer")];
}

void Scene::set_mesh_renderer(MeshId id, const MeshRenderer& renderer) {
  data_->mesh_renderers[data_->index_of(id, "Scene::set_mesh_renderer")] = renderer;
}

const Instances* Scene::instances(MeshId id) const {
  return data_->instances_of(data_->index_of(id, "Scene::instances"));
}

Instances* Scene::instances(MeshId id) {
  return data_->instances_of(data_->index_of(id, "Scene::instances"));
}

const BatchedMesh* Scene::batch(MeshId id) const {
  return data_->batch_of(data_->index_of(id, "Scene::batch"));
}

BatchedMesh* Scene::batch(MeshId id) {
  return data_->batch_of(data_->index_of(id, "Scene::batch"));
}

std::span<const float> Scene::morph_weights(MeshId id) const {
  const auto* weights = data_->morph_weights.find(data_->index_of(id, "Scene::morph_weights"));
  return weights != nullptr ? std::span(*weights) : std::span<const float>();
}

void Scene::set_morph_weights(MeshId id, std::span<const float> weights) {
  const std::uint32_t mesh = unbatched(*data_, id, "Scene::set_morph_weights");
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i])) fail("Scene::set_morph_weights: weight {} is not finite", i);
  }
  std::vector<float>* kept = data_->morph_weights.find(mesh);
  if (weights.empty()) {
    data_->morph_weights.erase(mesh);
  } else if (kept != nullptr && kept->size() == weights.size()) {
    std::ranges::copy(weights, kept->begin());
  } else {
    data_->morph_weights.set(mesh, {weights.begin(), weights.end()});
  }
  data_->mesh_tree.note_changed(mesh);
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
  data_->for_each_mesh_on(data_->index_of(node, "Scene::meshes"),
                          [&](std::uint32_t mesh) { ids.push_back(data_->mesh_at(mesh)); });
  std::ranges::reverse(ids);
  return ids;
}

void Scene::set_materials(MeshId id, std::vector<MaterialId> materials) {
  const std::uint32_t mesh = unbatched(*data_, id, "Scene::set_materials");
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
