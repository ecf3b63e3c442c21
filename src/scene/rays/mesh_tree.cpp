#include "scene/rays/mesh_tree.hpp"

#include <algorithm>
#include <numeric>

#include "core/volume.hpp"
#include "geometry/cooked_geometry.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

std::optional<TreeBox> lasting_box(const SceneData& scene, const Assets& assets,
                                   std::uint32_t index) {
  const Mesh& mesh = scene.meshes[index];
  if (!scene.is_plain(index) || !assets.geometries.contains(mesh.geometry)) {
    return std::nullopt;
  }
  const CookedGeometry& geometry = CookedGeometry::of(assets.geometries.get(mesh.geometry));
  TreeBox box = TreeBox::around(Volume::of(scene.hierarchy.world_matrix(mesh.node.index()),
                                           geometry.bounds.center, geometry.bounds.half_size)
                                    .box());
  // Lines and points are hit from a distance, which a ray gives as their reach.
  box.stretch = geometry.topology == Topology::triangles ? 0 : 1;
  return is_finite(box.center) && is_finite(box.half_size) ? std::optional(box) : std::nullopt;
}

}  // namespace

void MeshTree::search(const SceneData& scene, const Assets& assets,
                      FunctionRef<bool(const TreeBox&)> enters,
                      FunctionRef<void(std::uint32_t)> visit) {
  refresh_.ensure([&] { refit(scene, assets); });
  tree_.search(enters, [&](std::uint32_t mesh) {
    if (enters(boxes_[mesh])) visit(mesh);
  });
  for (const std::uint32_t mesh : outside_.order()) visit(mesh);
}

void MeshTree::refit(const SceneData& scene, const Assets& assets) {
  where_.resize(scene.meshes.size());
  boxes_.resize(scene.meshes.size());
  if (is_all_stale_) {
    changed_meshes_.resize(scene.meshes.size());
    std::iota(changed_meshes_.begin(), changed_meshes_.end(), 0u);
  } else {
    list_moved_meshes(scene);
  }
  for (const std::uint32_t mesh : changed_meshes_) place(scene, assets, mesh);
  tree_.refit([&](std::uint32_t mesh) { return boxes_[mesh]; }, places_);
  moved_nodes_.clear();
  changed_meshes_.clear();
  is_all_stale_ = false;
}

void MeshTree::list_moved_meshes(const SceneData& scene) {
  std::ranges::sort(moved_nodes_);
  moved_nodes_.erase(std::ranges::unique(moved_nodes_).begin(), moved_nodes_.end());
  for (const std::uint32_t root : moved_nodes_) {
    scene.hierarchy.walk(root, [&](std::uint32_t node) {
      if (node != root && std::ranges::binary_search(moved_nodes_, node)) return false;
      scene.for_each_mesh_on(node, [&](std::uint32_t mesh) { changed_meshes_.push_back(mesh); });
      return true;
    });
  }
}

void MeshTree::place(const SceneData& scene, const Assets& assets, std::uint32_t mesh) {
  Where where = Where::nowhere;
  if (scene.has_mesh(mesh)) {
    const std::optional<TreeBox> box = lasting_box(scene, assets, mesh);
    where = box ? Where::in_tree : Where::outside;
    boxes_[mesh] = box.value_or(TreeBox());
  }
  const auto list_of = [&](Where which) -> BoundsTree& {
    return which == Where::in_tree ? tree_ : outside_;
  };
  if (where == where_[mesh]) {
    if (where == Where::in_tree) tree_.touch(mesh, places_);
    return;
  }
  if (where_[mesh] != Where::nowhere) list_of(where_[mesh]).erase(mesh, places_);
  if (where != Where::nowhere) list_of(where).insert(mesh, places_);
  where_[mesh] = where;
}

}  // namespace spinney
