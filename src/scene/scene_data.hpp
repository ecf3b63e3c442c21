#pragma once

#include <string>
#include <vector>

#include "assets/cooked_geometry.hpp"
#include "core/function_ref.hpp"
#include "core/ids.hpp"
#include "scene/hierarchy.hpp"
#include "scene/pool.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// What a `Scene` holds, for the modules that sweep it.
struct SceneData {
  static constexpr std::uint32_t no_mesh = std::numeric_limits<std::uint32_t>::max();

  struct Node {
    Layers layers = first_layer;
    int render_order = 0;
    std::uint32_t last_mesh = no_mesh;
  };

  // By entity index. A generation of 0 marks an index that is free.
  std::vector<std::uint32_t> entity_generations;
  Hierarchy hierarchy;
  std::vector<Node> nodes;
  Pool<std::string> names;
  Pool<std::any> user_data;
  Pool<Camera> cameras;
  Pool<Light> lights;
  Pool<Lod> lods;

  // By mesh index, likewise.
  std::vector<std::uint32_t> mesh_generations;
  std::vector<Mesh> meshes;
  std::vector<std::uint32_t> previous_on_node;
  Pool<Instances> instances;
  Pool<std::vector<MaterialId>> material_lists;
  std::vector<std::uint32_t> free_meshes;

  [[nodiscard]] bool has_mesh(std::uint32_t mesh) const { return mesh_generations[mesh] != 0; }
  [[nodiscard]] bool draws_node(std::uint32_t node, Layers layers) const {
    return (nodes[node].layers & layers) != 0 && hierarchy.is_shown(node);
  }
  [[nodiscard]] bool draws_mesh(std::uint32_t mesh, Layers layers) const {
    return has_mesh(mesh) && draws_node(meshes[mesh].node.index(), layers);
  }

  /// Takes a node that is leaving its parent out of that parent's LOD.
  void release_level(Entity entity);

  /// Calls `visit` for the whole geometry, or with a material list for each group that draws.
  void for_each_part(std::uint32_t mesh, const CookedGeometry& geometry,
                     FunctionRef<void(MaterialId, MeshletRange)> visit) const;

  /// These throw an error that names `function` for an id that is not alive here.
  std::uint32_t index_of(Entity entity, std::string_view function) const {
    return detail::Ids::checked(entity, entity_generations, function, "entity");
  }
  std::uint32_t index_of(MeshId id, std::string_view function) const {
    return detail::Ids::checked(id, mesh_generations, function, "mesh");
  }

  [[nodiscard]] MeshId mesh_at(std::uint32_t mesh) const {
    return detail::Ids::make<MeshId>(mesh, mesh_generations[mesh]);
  }

  /// Empty for `Hierarchy::no_node`.
  [[nodiscard]] Entity entity_at(std::uint32_t node) const {
    return node == Hierarchy::no_node ? Entity()
                                      : detail::Ids::make<Entity>(node, entity_generations[node]);
  }

  /// These throw an error that names the mesh if the stores do not know its id.
  [[nodiscard]] const Geometry& geometry_of(std::uint32_t mesh, const Assets& assets) const;
  [[nodiscard]] const Material& material_of(std::uint32_t mesh, MaterialId id,
                                            const Assets& assets) const;

  /// As in `mesh 3 on node "crate"`.
  [[nodiscard]] std::string describe_mesh(std::uint32_t mesh) const;

  [[nodiscard]] static const SceneData& of(const Scene& scene) { return *scene.data_; }
};

}  // namespace spinney
