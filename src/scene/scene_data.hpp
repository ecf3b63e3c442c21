#pragma once

#include <string>
#include <vector>

#include "core/ids.hpp"
#include "scene/hierarchy.hpp"
#include "scene/pool.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// What a `Scene` holds, for the modules that sweep it.
struct SceneData {
  // By entity index.
  std::vector<std::uint32_t> entity_generations;
  Hierarchy hierarchy;
  Pool<std::string> names;
  Pool<Camera> cameras;
  Pool<Light> lights;

  // By mesh index.
  std::vector<std::uint32_t> mesh_generations;
  std::vector<Mesh> meshes;
  Pool<Instances> instances;

  /// Empty for `Hierarchy::no_node`.
  [[nodiscard]] Entity entity_at(std::uint32_t node) const {
    return node == Hierarchy::no_node ? Entity()
                                      : detail::Ids::make<Entity>(node, entity_generations[node]);
  }

  /// These throw an error that names the mesh if the stores do not know its id.
  [[nodiscard]] const Geometry& geometry_of(std::uint32_t mesh, const Assets& assets) const;
  [[nodiscard]] const Material& material_of(std::uint32_t mesh, const Assets& assets) const;

  /// As in `mesh 3 on node "crate"`.
  [[nodiscard]] std::string describe_mesh(std::uint32_t mesh) const;

  [[nodiscard]] static const SceneData& of(const Scene& scene) { return *scene.data_; }
};

}  // namespace spinney
