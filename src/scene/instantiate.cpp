#include "spinney/scene/instantiate.hpp"

#include "assets/animated_materials.hpp"
#include "assets/checks.hpp"
#include "assets/model_data.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Puts one model into a scene, and remembers the ids that its indices became.
class Instantiation {
 public:
  Instantiation(Scene& scene, Assets& assets, const ModelData& model,
                const InstantiateOptions& options)
      : scene_(scene), assets_(assets), model_(model), options_(options) {
    parts_.lights.resize(model.lights.size());
    parts_.cameras.resize(model.cameras.size());
  }

  ModelInstance run() {
    ModelInstance instance{scene_.create(model_.name, {}, options_.parent),
                           std::vector<Entity>(model_.cameras.size()),
                           {}};
    add_assets();
    std::vector<Entity>& entities = instance.nodes;
    for (const ModelData::Node& node : model_.nodes) {
      const Entity entity = scene_.create(node.name, node.transform,
                                          node.parent ? entities[*node.parent] : instance.root);
      entities.push_back(entity);
      set_flags(entity, node);
      if (node.mesh) add_meshes(entity, node, model_.meshes[*node.mesh]);
      if (node.batch) add_batch(entity, node, model_.batches[*node.batch]);
      if (node.camera) {
        const NamedCamera& camera = model_.cameras[*node.camera];
        const Entity holder = add_holder(entity, camera.name, " camera");
        scene_.set_camera(holder, camera.camera);
        parts_.cameras[*node.camera].push_back(holder);
        if (!instance.cameras[*node.camera]) instance.cameras[*node.camera] = holder;
      }
      if (node.light && options_.lights) add_light(entity, node, *node.light);
    }
    for (const auto& [light, target] : aimed_lights_) {
      scene_.set_light_target(light, entities[target]);
    }
    add_levels(entities);
    if (options_.fog && model_.fog && !scene_.fog()) scene_.set_fog(model_.fog);
    add_skeletals(entities);
    parts_.nodes = entities;
    parts_.material_ids = materials_;
    share_animated_materials();
    if (default_material_) materials_.push_back(default_material_);
    SceneData::of(scene_).own_assets.set(
        instance.root.index(),
        {std::move(geometries_), std::move(materials_), std::move(textures_)});
    return instance;
  }

  /// Once, after `run`.
  ModelParts take_parts() { return std::move(parts_); }

 private:
  void share_animated_materials() {
    parts_.materials.resize(materials_.size());
    for (const Clip& clip : model_.clips) {
      for (const PointerChannel& channel : clip.pointers) {
        if (channel.target != PointerTarget::material) continue;
        parts_.materials[channel.index] =
            detail::AnimatedMaterials::share(assets_.materials, materials_[channel.index]);
      }
    }
  }

  void add_assets() {
    for (const Geometry& geometry : model_.geometries) {
      geometries_.push_back(assets_.geometries.add(geometry));
    }
    for (const Texture& texture : model_.textures) {
      textures_.push_back(assets_.textures.add(texture));
    }
    for (const ModelData::Surface& surface : model_.surfaces) {
      Material material = surface.material;
      for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
        if (const auto texture = surface.textures[slot]) {
          (material.*map_fields[slot].member).texture = textures_[*texture];
        }
      }
      materials_.push_back(add_material(std::move(material)));
    }
  }

  MaterialId add_material(Material material) {
    material.point_size = options_.point_size.value_or(material.point_size);
    return assets_.materials.add(std::move(material));
  }

  MaterialId material_for(ModelData::OptionalIndex surface) {
    if (surface) return materials_[*surface];
    if (!default_material_) default_material_ = add_material(model_.default_material);
    return default_material_;
  }

  void set_flags(Entity entity, const ModelData::Node& node) {
    if (!node.is_visible) scene_.set_visible(entity, false);
    scene_.set_layers(entity, node.flags.layers);
    scene_.set_render_order(entity, node.flags.render_order);
  }

  [[nodiscard]] MeshRenderer renderer_of(const ModelData::Flags& flags) const {
    return {flags.frustum_culled, model_.has_shadow_flags ? flags.cast_shadow : options_.shadows,
            model_.has_shadow_flags ? flags.receive_shadow : options_.shadows};
  }

  void add_meshes(Entity entity, const ModelData::Node& node,
                  std::span<const ModelData::Part> parts) {
    for (const ModelData::Part& part : parts) {
      if (!options_.lines && model_.geometries[part.geometry].topology() == Topology::lines) {
        continue;
      }
      std::vector<MaterialId> list(part.group_surfaces.size());
      for (std::size_t i = 0; i < list.size(); ++i) list[i] = material_for(part.group_surfaces[i]);
      const Mesh mesh{geometries_[part.geometry],
                      list.empty() ? material_for(part.surface) : list[0], entity};
      const MeshId id =
          node.instances ? scene_.add_mesh(mesh, *node.instances) : scene_.add_mesh(mesh);
      scene_.set_materials(id, std::move(list));
      scene_.set_morph_weights(id, node.morph_weights);
      scene_.set_mesh_renderer(id, renderer_of(node.flags));
    }
  }

  void add_batch(Entity entity, const ModelData::Node& node, const ModelData::Batch& stored) {
    BatchedMesh batch({stored.max_instances, stored.max_vertices, stored.max_indices});
    batch.per_object_frustum_culled = stored.culls_each_instance;
    for (const ModelData::Batch::Range& range : stored.ranges) {
      batch.add_geometry(assets_, geometries_[range.geometry],
                         {range.reserved_vertices, range.reserved_indices});
    }
    // A deleted instance is made too, so that the others keep their indices.
    const std::size_t count = geometries_.empty() ? 0 : stored.slots.size();
    for (const ModelData::Batch::Slot& slot : std::span(stored.slots).first(count)) {
      const std::uint32_t index = batch.add_instance(geometries_[slot.geometry.value_or(0)]);
      batch.set_matrix(index, slot.matrix);
      batch.set_visible(index, slot.is_visible);
      if (slot.color != Color{1, 1, 1}) batch.set_color(index, slot.color);
    }
    for (std::size_t index = 0; index < count; ++index) {
      if (!stored.slots[index].geometry) batch.delete_instance(index);
    }
    const MeshId id = scene_.add_batch(material_for(stored.surface), entity, std::move(batch));
    scene_.set_mesh_renderer(id, renderer_of(node.flags));
  }

  void add_light(Entity entity, const ModelData::Node& node, std::size_t index) {
    ModelData::NamedLight named = model_.lights[index];
    if (!model_.has_shadow_flags) named.light.cast_shadow = options_.shadows;
    const Entity holder = add_holder(entity, named.name, " light");
    scene_.set_light(holder, named.light);
    parts_.lights[index].push_back(holder);
    if (model_.exposure < 1) {
      SceneData::of(scene_).light_exposures.set(holder.index(),
                                                {named.light.intensity, model_.exposure});
    }
    scene_.set_layers(holder, node.flags.layers);
    if (node.light_target) aimed_lights_.emplace_back(holder, *node.light_target);
  }

  void add_levels(std::span<const Entity> entities) {
    for (std::size_t node = 0; node < entities.size(); ++node) {
      Lod lod;
      lod.auto_update = model_.nodes[node].updates_levels;
      for (const ModelData::Level& level : model_.nodes[node].levels) {
        lod.add_level({entities[level.node], level.distance, level.hysteresis});
      }
      if (!lod.levels().empty()) scene_.set_lod(entities[node], std::move(lod));
    }
  }

  void add_skeletals(std::span<const Entity> entities) {
    for (std::size_t node = 0; node < entities.size(); ++node) {
      const ModelData::OptionalIndex skin = model_.nodes[node].skin;
      if (!skin) continue;
      Skeletal skeletal{.inverse_binds = model_.skins[*skin].inverse_binds};
      for (const std::size_t joint : model_.skins[*skin].joints) {
        skeletal.joints.push_back(entities[joint]);
      }
      scene_.set_skeletal(entities[node], std::move(skeletal));
    }
  }

  Entity add_holder(Entity node, const std::string& name, const char* suffix) {
    const Transform turn = {.rotation =
                                model_.is_left_handed ? Quat(0, 0, 1, 0) : Quat(1, 0, 0, 0)};
    return scene_.create(name.empty() ? std::string(scene_.name(node)) + suffix : name, turn, node);
  }

  Scene& scene_;
  Assets& assets_;
  const ModelData& model_;
  const InstantiateOptions& options_;
  std::vector<std::pair<Entity, std::size_t>> aimed_lights_;
  std::vector<GeometryId> geometries_;
  std::vector<MaterialId> materials_;
  std::vector<TextureId> textures_;
  MaterialId default_material_;
  ModelParts parts_;
};

/// The user may have removed some already.
template <class Asset>
void remove_all(Store<Asset>& store, const std::vector<Id<Asset>>& ids) {
  for (const Id<Asset> id : ids) {
    if (store.contains(id)) store.remove(id);
  }
}

}  // namespace

ModelInstance instantiate(Scene& scene, Assets& assets, const Model& model,
                          const InstantiateOptions& options) {
  // Before anything is added.
  with_place("instantiate",
             [&] { check_material({.point_size = options.point_size.value_or(1)}); });
  Instantiation instantiation(scene, assets, ModelData::of(model), options);
  ModelInstance instance = instantiation.run();
  SceneData::of(scene).animators.set(instance.root.index(),
                                     Animator(model, instantiation.take_parts()));
  std::vector<double> values;
  for (const RobotJoint& joint : ModelData::of(model).joints) values.push_back(joint.value);
  if (!values.empty()) {
    SceneData::of(scene).joint_values.set(instance.root.index(), std::move(values));
  }
  return instance;
}

void release(Scene& scene, Assets& assets, Entity entity) {
  SceneData& data = SceneData::of(scene);
  const std::uint32_t root = data.index_of(entity, "release");
  const auto release_later = [entity, &assets](Scene& later) {
    if (later.contains(entity)) release(later, assets, entity);
  };
  if (data.queue.holds_back(release_later)) return;
  data.hierarchy.walk(root, [&](std::uint32_t node) {
    if (const OwnAssets* own = data.own_assets.find(node)) {
      remove_all(assets.geometries, own->geometries);
      remove_all(assets.materials, own->materials);
      remove_all(assets.textures, own->textures);
    }
    return true;
  });
  scene.destroy(entity);
}

}  // namespace spinney
