#include "spinney/scene/instantiate.hpp"

#include "assets/model_data.hpp"

namespace spinney {
namespace {

/// Puts one model into a scene, and remembers the ids that its indices became.
class Instantiation {
 public:
  Instantiation(Scene& scene, Assets& assets, const ModelData& model)
      : scene_(scene), assets_(assets), model_(model) {}

  ModelInstance run(const InstantiateOptions& options) {
    ModelInstance instance{scene_.create(model_.name, {}, options.parent),
                           std::vector<Entity>(model_.cameras.size())};
    add_assets();
    std::vector<Entity> entities;
    for (const ModelData::Node& node : model_.nodes) {
      const Entity entity = scene_.create(node.name, node.transform,
                                          node.parent ? entities[*node.parent] : instance.root);
      entities.push_back(entity);
      if (node.mesh) add_meshes(entity, model_.meshes[*node.mesh], node.instances, options.shadows);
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

  MaterialId material_for(const ModelData::Part& part) {
    if (part.surface) return materials_[*part.surface];
    if (!default_material_) default_material_ = assets_.materials.add(model_.default_material);
    return default_material_;
  }

  void add_meshes(Entity entity, const std::vector<ModelData::Part>& parts,
                  const std::optional<Instances>& instances, bool shadows) {
    for (const ModelData::Part& part : parts) {
      const Mesh mesh{geometries_[part.geometry], material_for(part), entity};
      const MeshId id = instances ? scene_.add_mesh(mesh, *instances) : scene_.add_mesh(mesh);
      scene_.set_mesh_renderer(id, {.cast_shadow = shadows, .receive_shadow = shadows});
    }
  }

  Entity add_holder(Entity node, const std::string& name, const char* suffix) {
    return scene_.create(name.empty() ? std::string(scene_.name(node)) + suffix : name, {}, node);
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
  return Instantiation(scene, assets, ModelData::of(model)).run(options);
}

}  // namespace spinney
