#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "spinney/assets/assets.hpp"
#include "spinney/assets/camera.hpp"
#include "spinney/assets/fog.hpp"
#include "spinney/assets/instances.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/core/id.hpp"
#include "spinney/core/math.hpp"
#include "spinney/scene/batched_mesh.hpp"
#include "spinney/scene/entity.hpp"
#include "spinney/scene/lod.hpp"
#include "spinney/scene/skeletal.hpp"

namespace spinney {

class Effect;
class Field;
struct Mesh;

namespace detail {
struct SceneData;
}

using MeshId = Id<Mesh>;

/// A bit for each of 32 layers. A node is drawn if it shares one with the picture's.
using Layers = std::uint32_t;
inline constexpr Layers first_layer = 1;
inline constexpr Layers all_layers = 0xffffffff;

/// Draws a geometry with a material wherever a node is.
struct Mesh {
  GeometryId geometry{};  ///< A batch ignores it.
  MaterialId material{};
  Entity node{};

  bool operator==(const Mesh&) const = default;
};

/// How a mesh takes part in a picture, whether it is plain, instanced or a batch.
struct MeshRenderer {
  bool frustum_culled = true;  ///< Whether it is left out when it is out of view.
  bool cast_shadow = false;
  bool receive_shadow = false;

  auto operator<=>(const MeshRenderer&) const = default;
};

/// Every function throws for an id that this scene did not give, and for a value out of range, and
/// then changes nothing. Any number of threads may read a scene while none changes it. References,
/// pointers and views into it live until it is next changed. During a stage, some changes wait for
/// its end: see component.hpp.
class Scene {
 public:
  Scene();
  Scene(Scene&& other) noexcept;  ///< `other` can then only be assigned to or destroyed.
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// Without a parent, the node is a root.
  Entity create(std::string_view name = {}, const Transform& transform = {}, Entity parent = {});

  /// Also destroys everything under it, and all of their meshes. Their ids throw from then on.
  void destroy(Entity entity);

  [[nodiscard]] bool contains(Entity entity) const;
  [[nodiscard]] std::size_t entity_count() const;
  /// Every node, and those that have no parent, by index.
  [[nodiscard]] std::vector<Entity> nodes() const;
  [[nodiscard]] std::vector<Entity> roots() const;

  [[nodiscard]] std::string_view name(Entity entity) const;
  void set_name(Entity entity, std::string_view name);

  /// A node that is not visible hides its meshes and its light, and everything under it.
  [[nodiscard]] bool is_visible(Entity entity) const;
  void set_visible(Entity entity, bool visible);
  /// Whether it and all of its ancestors are visible.
  [[nodiscard]] bool is_shown(Entity entity) const;

  /// `first_layer` at first. They apply to its meshes and its light, and are not inherited.
  [[nodiscard]] Layers layers(Entity entity) const;
  void set_layers(Entity entity, Layers layers);

  /// 0 at first, and not inherited. A higher order blends later whatever its depth, and wins a tie
  /// in depth.
  [[nodiscard]] int render_order(Entity entity) const;
  void set_render_order(Entity entity, int order);

  /// What the node shows in a picture of ids, for as long as it lives. It is never 0. A node gets
  /// it here or in the first such picture, so this counts as a change. See also ids.hpp.
  [[nodiscard]] std::uint32_t id(Entity entity);

  /// Its class, for semantic segmentation: its own, or else the nearest above it, or else 0.
  [[nodiscard]] std::uint32_t label(Entity entity) const;
  /// Without a value, it inherits again.
  void set_label(Entity entity, std::optional<std::uint32_t> label);
  /// An object is a root, or a node with a label of its own. This is the nearest at or above the
  /// node.
  [[nodiscard]] Entity object_of(Entity entity) const;

  /// Anything of yours. Null if the node has none; setting an empty value removes it.
  [[nodiscard]] const std::any* user_data(Entity entity) const;
  void set_user_data(Entity entity, std::any data);

  /// Relative to the parent.
  [[nodiscard]] const Transform& transform(Entity entity) const;
  void set_transform(Entity entity, const Transform& transform);
  /// These leave the rest of the transform as it is.
  void set_translation(Entity entity, const DVec3& translation);
  void set_rotation(Entity entity, const Quat& rotation);

  /// Empty for a root.
  [[nodiscard]] Entity parent(Entity entity) const;
  /// In the order that they were attached.
  [[nodiscard]] std::vector<Entity> children(Entity entity) const;
  /// The first of that name under the node, depth first, or an empty id.
  [[nodiscard]] Entity find_child(Entity entity, std::string_view name) const;
  /// The node keeps its transform, so it moves with its new parent. Throws for a cycle.
  void set_parent(Entity entity, Entity parent);

  /// Always up to date. Until the next `update`, it takes a walk to the root after any move.
  [[nodiscard]] DAffine world_matrix(Entity entity) const;

  /// Recomputes the world matrices of what has moved, on oneTBB's threads if that is a lot.
  /// Rendering calls it.
  void update();

  /// The node must exist. The geometry and the material are looked up when the scene is drawn.
  MeshId add_mesh(const Mesh& mesh);
  /// Draws the mesh once for each of the instances, each culled on its own.
  MeshId add_mesh(const Mesh& mesh, Instances instances);

  /// Draws the batch's instances, each with its own geometry, and all with one material.
  MeshId add_batch(MaterialId material, Entity node, BatchedMesh batch = BatchedMesh());

  /// Its node stays.
  void remove_mesh(MeshId id);

  [[nodiscard]] const Mesh& mesh(MeshId id) const;
  void set_mesh(MeshId id, const Mesh& mesh);
  [[nodiscard]] const MeshRenderer& mesh_renderer(MeshId id) const;
  void set_mesh_renderer(MeshId id, const MeshRenderer& renderer);

  /// Null for another kind of mesh. They can be changed in place, and the pointers live as long as
  /// the mesh.
  [[nodiscard]] const Instances* instances(MeshId id) const;
  [[nodiscard]] Instances* instances(MeshId id);
  [[nodiscard]] const BatchedMesh* batch(MeshId id) const;
  [[nodiscard]] BatchedMesh* batch(MeshId id);

  /// One for each of the geometry's morph targets, or none, as at first. Instances with weights of
  /// their own ignore them, and a batch cannot have any.
  [[nodiscard]] std::span<const float> morph_weights(MeshId id) const;
  void set_morph_weights(MeshId id, std::span<const float> weights);
  /// By index: in the order that they were added, but for reuse of removed meshes' indices.
  [[nodiscard]] std::vector<MeshId> meshes() const;
  /// Those on one node, in the order that they came to it.
  [[nodiscard]] std::vector<MeshId> meshes(Entity node) const;

  /// Makes a mesh wear a list in place of its one material: each group of its geometry draws with
  /// the entry that it names. A group past the list's end draws nothing, and so does a geometry
  /// without groups. An empty list goes back to the one material, which ignores groups. A batch
  /// cannot wear a list.
  void set_materials(MeshId id, std::vector<MaterialId> materials);
  [[nodiscard]] std::span<const MaterialId> materials(MeshId id) const;
  [[nodiscard]] bool is_multi_material(MeshId id) const { return !materials(id).empty(); }
  /// What the mesh draws this group with, or an empty id if it does not draw it.
  [[nodiscard]] MaterialId group_material(MeshId id, const GeometryGroup& group) const;

  /// Null if the node has none.
  [[nodiscard]] const Camera* camera(Entity entity) const;
  void set_camera(Entity entity, const Camera& camera);
  /// Its node stays, and stops being the active camera. A node without one is left as it is.
  void remove_camera(Entity entity);
  /// The one that pictures use unless they name another. None is until it is turned on; an empty id
  /// turns it off again.
  [[nodiscard]] Entity active_camera() const;
  void set_active_camera(Entity entity);

  /// Null if the node has none. Drawing throws if a joint that has weight is missing or destroyed.
  [[nodiscard]] const Skeletal* skeletal(Entity entity) const;
  /// One without joints removes it.
  void set_skeletal(Entity entity, Skeletal skeletal);

  /// Null if the node has none.
  [[nodiscard]] const Light* light(Entity entity) const;
  void set_light(Entity entity, const Light& light);
  /// Its node stays, and loses its target. A node without one is left as it is.
  void remove_light(Entity entity);
  /// With a target, a directional or spot light shines toward that node's origin instead of down
  /// its own -z. It is empty at first, and once the target is destroyed.
  [[nodiscard]] Entity light_target(Entity entity) const;
  void set_light_target(Entity entity, Entity target);

  [[nodiscard]] const std::optional<Fog>& fog() const;
  void set_fog(const std::optional<Fog>& fog);

  /// Null if the node has none. To change its levels, set a changed copy.
  [[nodiscard]] const Lod* lod(Entity entity) const;
  /// The levels become the node's children, and level 0 shows, unless they are the levels that it
  /// has. Former levels that are left out stay children, hidden. A level that is destroyed or given
  /// another parent stops being one. Throws for a level that is the node itself, an ancestor of it,
  /// or a level of another node.
  void set_lod(Entity entity, Lod lod);
  /// Shows, for each LOD with `auto_update`, the level for the distance from `eye` to its node's
  /// world origin. Rendering calls it.
  void update_lods(const DVec3& eye);
  /// Likewise for one, whatever its `auto_update`.
  void update_lod(Entity entity, const DVec3& eye);

  /// Null if the node has none. It can be changed in place, and lives until it is replaced or its
  /// node is destroyed. It takes its node's layers and render order, and casts and receives
  /// shadows.
  [[nodiscard]] const Field* field(Entity entity) const;
  [[nodiscard]] Field* field(Entity entity);
  void set_field(Entity entity, Field field);

  /// Null if the node has none. It lives until it is replaced or its node is destroyed, and plays
  /// in the Logic stage, seen or not. It takes its node's place, layers and render order. It casts
  /// no shadow, and rays pass through it.
  [[nodiscard]] const Effect* effect(Entity entity) const;
  [[nodiscard]] Effect* effect(Entity entity);
  Effect& set_effect(Entity entity, Effect effect);

 private:
  friend struct detail::SceneData;
  std::unique_ptr<detail::SceneData> data_;
};

}  // namespace spinney
