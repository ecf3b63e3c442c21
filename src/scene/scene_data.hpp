#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/ids.hpp"
#include "scene/animator.hpp"
#include "scene/change_queue.hpp"
#include "scene/component_pool.hpp"
#include "scene/hierarchy.hpp"
#include "scene/id_store.hpp"
#include "scene/pool.hpp"
#include "scene/rays/mesh_tree.hpp"
#include "spinney/effects/effect.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// Those that were added for one node and what is under it, for `release` to remove.
struct OwnAssets {
  std::vector<GeometryId> geometries;
  std::vector<MaterialId> materials;
  std::vector<TextureId> textures;
};

using detail::SceneData;

/// What a `Scene` holds, for the modules that sweep it.
struct detail::SceneData {
  static constexpr std::uint32_t no_mesh = std::numeric_limits<std::uint32_t>::max();

  /// Of levels of detail.
  enum class Levels : std::uint8_t { shown, all };

  struct Node {
    Layers layers = first_layer;
    int render_order = 0;
    std::uint32_t last_mesh = no_mesh;
  };

  /// The `Model::exposure` that a light came with. It holds while the light keeps its intensity.
  struct LightExposure {
    float intensity = 0;
    float exposure = 1;
  };

  /// Among the meshes of one node.
  struct MeshLinks {
    std::uint32_t previous = no_mesh;
    std::uint32_t next = no_mesh;
  };

  // By entity index. A generation of 0 marks an index that is free.
  std::vector<std::uint32_t> entity_generations;
  Hierarchy hierarchy;
  std::vector<Node> nodes;
  Pool<std::string> names;
  Pool<std::any> user_data;
  Pool<std::uint32_t> labels;
  Pool<Camera> cameras;
  Pool<Light> lights;
  Pool<Entity> light_targets;  ///< They may have been destroyed.
  Pool<LightExposure> light_exposures;
  Pool<Length> grounds;  ///< The nodes of `add_ground`, with the side of each.
  Pool<Lod> lods;
  Pool<Skeletal> skeletals;
  Pool<Animator> animators;
  Pool<std::vector<double>> joint_values;  ///< On a robot's root, in step with its model's joints.
  Pool<OwnAssets> own_assets;
  Pool<std::unique_ptr<Field>> fields;
  Pool<std::unique_ptr<Effect>> effects;
  std::vector<std::unique_ptr<ComponentPool>> component_pools;  ///< In the order of registration.

  // By mesh index, likewise.
  std::vector<std::uint32_t> mesh_generations;
  std::vector<Mesh> meshes;
  std::vector<MeshLinks> mesh_links;
  std::vector<MeshRenderer> mesh_renderers;
  Pool<std::unique_ptr<Instances>> instances;
  Pool<std::unique_ptr<BatchedMesh>> batches;
  Pool<std::vector<float>> morph_weights;
  Pool<std::vector<MaterialId>> material_lists;
  std::vector<std::uint32_t> free_meshes;

  IdStore ids;
  std::uint64_t serial = unique_number();  ///< Tells it from any other scene.
  Entity active_camera;                    ///< It may have been destroyed.
  std::vector<Entity> playing;             ///< Of animators; likewise.
  std::optional<Fog> fog;
  ChangeQueue queue;
  mutable MeshTree mesh_tree;
  std::mutex
      drawing;  ///< Held by an engine while it changes the scene for a picture, or needs that.

  [[nodiscard]] bool has_mesh(std::uint32_t mesh) const { return mesh_generations[mesh] != 0; }
  [[nodiscard]] bool draws_node(std::uint32_t node, Layers layers) const {
    return (nodes[node].layers & layers) != 0 && hierarchy.is_shown(node);
  }
  [[nodiscard]] bool is_object(std::uint32_t node) const {
    return labels.find(node) != nullptr || hierarchy.parent(node) == Hierarchy::no_node;
  }
  /// Whether drawing it from another place changes it.
  [[nodiscard]] bool follows_the_eye() const {
    return !lods.owners().empty() || !fields.owners().empty();
  }
  /// With `roots`, it must also be one of them or under one.
  [[nodiscard]] bool draws_node(std::uint32_t node, Layers layers,
                                std::span<const Entity> roots) const;
  [[nodiscard]] bool draws_mesh(std::uint32_t mesh, Layers layers) const {
    return has_mesh(mesh) && draws_node(meshes[mesh].node.index(), layers);
  }

  /// Null for another kind of mesh.
  [[nodiscard]] Instances* instances_of(std::uint32_t mesh) const;
  [[nodiscard]] BatchedMesh* batch_of(std::uint32_t mesh) const;

  /// Whether it is drawn once, in its geometry's own shape.
  [[nodiscard]] bool is_plain(std::uint32_t mesh) const {
    return instances.find(mesh) == nullptr && batches.find(mesh) == nullptr &&
           morph_weights.find(mesh) == nullptr &&
           skeletals.find(meshes[mesh].node.index()) == nullptr;
  }
  /// Whether the node has user data, or any component but its transform and its meshes.
  [[nodiscard]] bool has_more_than_meshes(std::uint32_t node) const;

  /// Gives an asset that was made for this node to the model that the node is in, if any.
  template <class Asset>
  void adopt(Entity node, std::vector<Id<Asset>> OwnAssets::* list, Id<Asset> id) {
    for (auto above = node.index(); above != Hierarchy::no_node; above = hierarchy.parent(above)) {
      if (OwnAssets* own = own_assets.find(above)) return (own->*list).push_back(id);
    }
  }

  /// From the newest to the oldest.
  template <class Visit>
  void for_each_mesh_on(std::uint32_t node, const Visit& visit) const {
    for (auto mesh = nodes[node].last_mesh; mesh != no_mesh; mesh = mesh_links[mesh].previous) {
      visit(mesh);
    }
  }

  /// Calls `visit` once for each mesh that is drawn on these layers: on `roots` and under them, or
  /// without any in the whole scene, by index. The roots must be alive.
  void for_each_drawn_mesh(Layers layers, std::span<const Entity> roots,
                           FunctionRef<void(std::uint32_t)> visit,
                           Levels levels = Levels::shown) const;

  /// Likewise for fields and effects, with their nodes.
  void for_each_drawn_field(Layers layers, std::span<const Entity> roots,
                            FunctionRef<void(std::uint32_t, const Field&)> visit) const;
  void for_each_drawn_effect(Layers layers, std::span<const Entity> roots,
                             FunctionRef<void(std::uint32_t, const Effect&)> visit) const;
  /// Calls `Field::update` for those that are shown, with the eye in each one's space.
  void update_fields(const DVec3& eye, bool wait);
  void advance_fields(Duration elapsed);

  /// Whether the node is a level of its parent's LOD.
  [[nodiscard]] bool is_level(std::uint32_t node) const;
  /// Takes a node that is leaving its parent out of that parent's LOD.
  void release_level(Entity entity);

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
  [[nodiscard]] const Geometry& geometry_of(std::uint32_t mesh, GeometryId id,
                                            const Assets& assets) const;
  [[nodiscard]] const Material& material_of(std::uint32_t mesh, MaterialId id,
                                            const Assets& assets) const;

  /// As in `mesh 3 on node "crate"`.
  [[nodiscard]] std::string describe_mesh(std::uint32_t mesh) const;

  [[nodiscard]] static const SceneData& of(const Scene& scene) { return *scene.data_; }
  [[nodiscard]] static SceneData& of(Scene& scene) { return *scene.data_; }
};

}  // namespace spinney
