#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "spinney/assets/assets.hpp"
#include "spinney/assets/camera.hpp"
#include "spinney/assets/instances.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/core/id.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

struct EntityTag;
struct Mesh;
struct SceneData;

/// A node: it has a transform, and may have a parent, a name, a camera, a light and meshes.
using Entity = Id<EntityTag>;
using MeshId = Id<Mesh>;

/// Draws a geometry with a material wherever a node is.
struct Mesh {
  GeometryId geometry{};
  MaterialId material{};
  Entity node{};

  bool operator==(const Mesh&) const = default;
};

/// Every function throws for an id that this scene did not give, and for a value out of range, and
/// then changes nothing. Any number of threads may read a scene while none changes it. References,
/// pointers and views into it live until it is next changed.
class Scene {
 public:
  Scene();
  Scene(Scene&& other) noexcept;  ///< `other` can then only be assigned to or destroyed.
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// Without a parent, the node is a root.
  Entity create(std::string_view name = {}, const Transform& transform = {}, Entity parent = {});

  [[nodiscard]] bool contains(Entity entity) const;
  [[nodiscard]] std::size_t entity_count() const;

  [[nodiscard]] std::string_view name(Entity entity) const;
  void set_name(Entity entity, std::string_view name);

  /// Relative to the parent.
  [[nodiscard]] const Transform& transform(Entity entity) const;
  void set_transform(Entity entity, const Transform& transform);

  /// Empty for a root.
  [[nodiscard]] Entity parent(Entity entity) const;
  /// In the order that they were attached.
  [[nodiscard]] std::vector<Entity> children(Entity entity) const;
  /// The node keeps its transform, so it moves with its new parent. Throws for a cycle.
  void set_parent(Entity entity, Entity parent);

  /// Always up to date. Until the next `update`, it takes a walk to the root after any move.
  [[nodiscard]] DAffine world_matrix(Entity entity) const;

  /// Recomputes the world matrices of what has moved. Rendering calls it.
  void update();

  /// The node must exist. The geometry and the material are looked up when the scene is drawn.
  MeshId add_mesh(const Mesh& mesh);
  /// Draws the mesh once for each of the instances, each culled on its own.
  MeshId add_mesh(const Mesh& mesh, Instances instances);

  [[nodiscard]] const Mesh& mesh(MeshId id) const;
  void set_mesh(MeshId id, const Mesh& mesh);
  /// Null for a mesh that is drawn once.
  [[nodiscard]] const Instances* instances(MeshId id) const;
  /// In the order that they were added.
  [[nodiscard]] std::vector<MeshId> meshes() const;

  /// Null if the node has none.
  [[nodiscard]] const Camera* camera(Entity entity) const;
  void set_camera(Entity entity, const Camera& camera);

  /// Null if the node has none.
  [[nodiscard]] const Light* light(Entity entity) const;
  void set_light(Entity entity, const Light& light);

 private:
  friend struct SceneData;
  std::unique_ptr<SceneData> data_;
};

}  // namespace spinney
