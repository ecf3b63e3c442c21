#include "spinney/scene/instantiate.hpp"

#include "assets/model_data.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Puts one model into a scene, and remembers the ids that its indices became.
class Instantiation {
 public:
  Instantiation(Scene& scene, Assets& assets, const ModelData& model)
      : scene_(scene), assets_(assets), model_(model) {}

  ModelInstance run(const InstantiateOptions& options) {
    ModelInstance instance{scene_.create(model_.name, {}, options.parent),
                           std::vector<Entity>(model_.cameras.size()),
                           {}};
    add_assets();
    std::vector<Entity>& entities = instance.nodes;
    for (const ModelData::Node& node : model_.nodes) {
      const Entity entity = scene_.create(node.name, node.transform,
                                          node.parent ? entities[*node.parent] : instance.root);
      entities.push_back(entity);
      if (node.mesh) add_meshes(entity, node, model_.meshes[*node.mesh], options.shadows);
      if (node.camera) {
        const NamedCamera& camera = model_.cameras[*node.camera];
        const Entity holder = add_holder(entity, camera.name, " camera");
        scene_.set_camera(holder, camera.camera);
        if (!instance.cameras[*node.camera]) instance.cameras[*node.camera] = holder;
      }
      if (node.light && options.lights) {
        ModelData::NamedLight light = model_.lights[*node.light];
        light.light.cast_shadow = options.shadows;
        scene_.set_light(add_holder(entity, light.name, " light"), light.light);
      }
    }
    add_skeletals(entities);
    return instance;
  }

 private:
  void add_assets() {
    for (const Geometry& geometry : model_.geometries) {
      geometries_.push_back(assets_.geometries.add(geometry));
    }
    std::vector<TextureId> textures;
    textures.reserve(model_.textures.size());
    for (const Texture& texture : model_.textures) {
      textures.push_back(assets_.textures.add(texture));
    }
    for (const ModelData::Surface& surface : model_.surfaces) {
      Material material = surface.material;
      for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
        if (const auto texture = surface.textures[slot]) {
          (material.*map_fields[slot].member).texture = textures[*texture];
        }
      }
      materials_.push_back(assets_.materials.add(std::move(material)));
    }
  }

  MaterialId material_for(ModelData::OptionalIndex surface) {
    if (surface) return materials_[*surface];
    if (!default_material_) default_material_ = assets_.materials.add(model_.default_material);
    return default_material_;
  }

  void add_meshes(Entity entity, const ModelData::Node& node,
                  std::span<const ModelData::Part> parts, bool shadows) {
    for (const ModelData::Part& part : parts) {
      std::vector<MaterialId> list(part.group_surfaces.size());
      for (std::size_t i = 0; i < list.size(); ++i) list[i] = material_for(part.group_surfaces[i]);
      const Mesh mesh{geometries_[part.geometry],
                      list.empty() ? material_for(part.surface) : list[0], entity};
      const MeshId id =
          node.instances ? scene_.add_mesh(mesh, *node.instances) : scene_.add_mesh(mesh);
      scene_.set_materials(id, std::move(list));
      scene_.set_morph_weights(id, node.morph_weights);
      scene_.set_mesh_renderer(id, {.cast_shadow = shadows, .receive_shadow = shadows});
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
  std::vector<GeometryId> geometries_;
  std::vector<MaterialId> materials_;
  MaterialId default_material_;
};

}  // namespace

ModelInstance instantiate(Scene& scene, Assets& assets, const Model& model,
                          const InstantiateOptions& options) {
  ModelInstance instance = Instantiation(scene, assets, ModelData::of(model)).run(options);
  SceneData::of(scene).animators.set(instance.root.index(), Animator(model, instance.nodes));
  return instance;
}

}  // namespace spinney
