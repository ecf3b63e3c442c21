#include <algorithm>
#include <map>

#include "assets/plain_model.hpp"
#include "core/fail.hpp"
#include "foliage/field_data.hpp"
#include "spinney/world/grow.hpp"
#include "spinney/world/plants.hpp"

namespace spinney {
namespace {

/// With only the textures that it uses, since each type is stored on its own.
Model mesh_alone(const ModelData& whole, const ModelData::Node& node, std::size_t mesh) {
  ModelData model;
  model.name = node.name;
  model.default_material = whole.default_material;
  model.nodes = {{.mesh = 0, .morph_weights = node.morph_weights}};
  model.meshes = {whole.meshes[mesh]};
  std::map<std::size_t, std::size_t> textures;
  const auto take_surface = [&](ModelData::OptionalIndex& surface) {
    if (!surface) return;
    for (ModelData::OptionalIndex& texture :
         model.surfaces.emplace_back(whole.surfaces[*surface]).textures) {
      if (!texture) continue;
      const auto [entry, is_new] = textures.emplace(*texture, textures.size());
      if (is_new) model.textures.push_back(whole.textures[entry->first]);
      texture = entry->second;
    }
    surface = model.surfaces.size() - 1;
  };
  for (ModelData::Part& part : model.meshes[0]) {
    model.geometries.push_back(whole.geometries[part.geometry]);
    part.geometry = model.geometries.size() - 1;
    take_surface(part.surface);
    std::ranges::for_each(part.group_surfaces, take_surface);
  }
  return ModelData::seal(std::move(model));
}

}  // namespace

void add_model_as_plants(Field& field, const Model& model) {
  ModelData data = ModelData::of(model);
  make_plain(data);
  const std::vector<DAffine> world = data.world_matrices();
  const auto has_triangles = [&](const ModelData::Part& part) {
    return data.geometries[part.geometry].triangle_count() > 0;
  };
  std::map<std::size_t, std::size_t> type_of_mesh;
  std::vector<Model> meshes;
  std::vector<Plant> plants;
  for (std::size_t i = 0; i < data.nodes.size(); ++i) {
    const ModelData::Node& node = data.nodes[i];
    if (!node.mesh || std::ranges::none_of(data.meshes[*node.mesh], has_triangles)) continue;
    const auto [type, is_new] = type_of_mesh.emplace(*node.mesh, meshes.size());
    if (is_new) meshes.push_back(mesh_alone(data, node, type->first));
    with_place(fmt::format("node \"{}\"", node.name), [&, number = type->second] {
      append_plants(number, node.instances.value_or(Instances(1)), world[i], plants);
    });
  }
  std::vector<glm::dvec2> scales_and_counts(meshes.size(), glm::dvec2(1e-30));
  for (Plant& plant : plants) {
    const Vec3 scale = glm::abs(plant.transform.scale);
    scales_and_counts[plant.type] += glm::dvec2(std::max({scale.x, scale.y, scale.z}), 1);
    plant.type += field.type_count();
  }
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    field.add_type(make_plant_type(
        meshes[i], {.usual_scale = scales_and_counts[i].x / scales_and_counts[i].y}));
  }
  field.add(plants);
}

}  // namespace spinney
