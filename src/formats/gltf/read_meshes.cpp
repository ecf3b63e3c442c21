#include <algorithm>
#include <map>

#include "formats/common/budget.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/tangent_map.hpp"
#include "formats/gltf/read_primitive.hpp"
#include "formats/gltf/reader.hpp"
#include "geometry/cooked_geometry.hpp"

namespace spinney::gltf {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

OptionalIndex surface_of(const File& file, const Json& primitive, OptionalIndex variant) {
  for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
    for (const Json& listed : mapping["variants"].items()) {
      if (variant && listed.count() == *variant) {
        return file.index(mapping.required("material"), "materials");
      }
    }
  }
  return file.optional_index(primitive["material"], "materials");
}

/// glTF has no place for the names, so exporters agree on one among the extras, which may hold
/// anything.
std::vector<std::string> target_names_of(const Json& mesh) {
  std::vector<std::string> names(morph_target_count(mesh));
  try {
    const std::span given = mesh["extras"]["targetNames"].items();
    for (std::size_t i = 0; i < std::min(names.size(), given.size()); ++i) {
      names[i] = given[i].text();
    }
  } catch (const Error&) {
    std::ranges::fill(names, "");
  }
  return names;
}

/// Fills the model's meshes with parts whose geometries are for now indices into the result.
std::vector<Primitive> plan_primitives(const File& file, OptionalIndex variant, bool smooth_normals,
                                       ModelData& model) {
  const std::span meshes = file.root()["meshes"].items();
  model.meshes.resize(meshes.size());
  std::vector<Primitive> primitives;
  std::map<std::vector<double>, std::size_t> numbers;
  for (const ModelData::Node& node : model.nodes) {
    if (!node.mesh || !model.meshes[*node.mesh].empty()) continue;
    const std::size_t mesh = *node.mesh;
    const std::vector<std::string> target_names = target_names_of(meshes[mesh]);
    for (const Json& json : meshes[mesh]["primitives"].items()) {
      const OptionalIndex surface = surface_of(file, json, variant);
      const Primitive primitive{
          &json, surface ? tangent_map_of(model.surfaces[*surface]) : nullptr, target_names,
          smooth_normals || own_extras(json["extras"])["smooth_normals"].is_true()};
      const auto [entry, is_new] = numbers.emplace(primitive.key(), primitives.size());
      if (is_new) primitives.push_back(primitive);
      model.meshes[mesh].push_back(
          {entry->second, surface, {}, json["extras"].users_text({"spinney"})});
    }
  }
  return primitives;
}

/// By what the accessors declare. A primitive takes only the vertices that its indices can reach.
void check_size(const File& file, std::span<const Primitive> primitives) {
  Budget budget(file.limits());
  const auto count_of = [&](const Json& reference) {
    return file.follow(reference, "accessors")["count"].count_or(0);
  };
  for (const Primitive& primitive : primitives) {
    const Json& json = *primitive.json;
    if (!json["attributes"]["POSITION"]) continue;
    const std::size_t vertices = count_of(json["attributes"]["POSITION"]);
    const std::size_t indices = json["indices"] ? count_of(json["indices"]) : vertices;
    json.with_place([&] {
      budget.spend_geometry(std::min(vertices, indices), indices, primitive.target_names.size());
    });
  }
}

struct Outcome {
  std::optional<Geometry> geometry;
  Warnings warnings;
};

void check_joints(const ModelData& model, std::span<const Primitive> primitives,
                  std::span<const Outcome> outcomes) {
  for (const ModelData::Node& node : model.nodes) {
    if (!node.mesh || !node.skin) continue;
    const std::size_t skin = *node.skin;
    const std::size_t joints = model.skins[skin].joints.size();
    for (const ModelData::Part& part : model.meshes[*node.mesh]) {
      const std::optional<Geometry>& geometry = outcomes[part.geometry].geometry;
      const std::size_t needed = geometry ? CookedGeometry::of(*geometry).joint_boxes.size() : 0;
      if (needed > joints) {
        primitives[part.geometry].json->fail(
            "joint index {} has weight, but is past the last of the {} joints of skins[{}]",
            needed - 1, joints, skin);
      }
    }
  }
}

}  // namespace

std::size_t morph_target_count(const Json& mesh) {
  std::size_t count = 0;
  for (const Json& primitive : mesh["primitives"].items()) {
    count = std::max(count, primitive["targets"].items().size());
  }
  return count;
}

void read_meshes(const File& file, OptionalIndex variant, bool smooth_normals, double share,
                 ModelData& model) {
  const std::vector<Primitive> primitives = plan_primitives(file, variant, smooth_normals, model);
  check_size(file, primitives);
  std::vector<Outcome> outcomes(primitives.size());
  parallel_step(primitives.size(), share, [&](std::size_t i) {
    outcomes[i].geometry = primitives[i].read(file, outcomes[i].warnings);
  });
  check_joints(model, primitives, outcomes);

  std::vector<std::size_t> numbers;
  for (const Outcome& outcome : outcomes) {
    model.warnings.insert(model.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
    numbers.push_back(model.geometries.size());
    if (outcome.geometry) model.geometries.push_back(*outcome.geometry);
  }
  for (std::vector<ModelData::Part>& parts : model.meshes) {
    std::erase_if(parts,
                  [&](const ModelData::Part& part) { return !outcomes[part.geometry].geometry; });
    for (ModelData::Part& part : parts) part.geometry = numbers[part.geometry];
  }
}

}  // namespace spinney::gltf
