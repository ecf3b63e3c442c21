#include <algorithm>
#include <map>
#include <utility>

#include "assets/animated_properties.hpp"
#include "assets/plain_model.hpp"
#include "core/affine.hpp"
#include "formats/common/tangent_map.hpp"
#include "formats/gltf/writer.hpp"
#include "geometry/weld.hpp"

namespace spinney::gltf::writer {
namespace {

/// Every primitive on a skinned node must have joints.
void split_off_rigid_parts(ModelData& model, std::size_t index) {
  ModelData::Node& node = model.nodes[index];
  if (!node.skin) return;
  std::array<std::vector<ModelData::Part>, 2> parts;
  auto& [rigid, skinned] = parts;
  for (const ModelData::Part& part :
       node.mesh ? std::span(model.meshes[*node.mesh]) : std::span<ModelData::Part>()) {
    (model.geometries[part.geometry].is_skinned() ? skinned : rigid).push_back(part);
  }
  if (skinned.empty()) node.skin.reset();
  if (skinned.empty() || rigid.empty()) return;
  const Annotation annotation = model.annotations.of(Annotated::mesh, node.mesh.value_or(0));
  for (const std::size_t half : {0u, 1u}) {
    model.annotations.set(Annotated::mesh, model.meshes.size() + half, annotation);
  }
  node.mesh = model.meshes.size() + 1;
  ModelData::Node child = {.name = node.name,
                           .parent = index,
                           .mesh = model.meshes.size(),
                           .instances = node.instances,
                           .morph_weights = node.morph_weights,
                           .flags = node.flags};
  model.meshes.insert(model.meshes.end(), parts.begin(), parts.end());
  model.nodes.push_back(std::move(child));
  hand_on_weight_channels(model, index, std::array{index, model.nodes.size() - 1});
}

/// An instance is only a translation, a rotation and a scale.
void split_unusual_instances(ModelData& model, std::size_t index, Export& output) {
  ModelData::Node& node = model.nodes[index];
  if (!node.instances) return;
  const auto is_sheared = [](const Affine& matrix) {
    return decompose(DAffine(matrix)).inner.has_value();
  };
  if (node.instances->count() == 0) {
    node.mesh.reset();
  } else if (!node.instances->morph_weights().empty() ||
             std::ranges::any_of(node.instances->matrices(), is_sheared)) {
    output.lacks(node.skin ? "shear or morph weights for skinned instances, so they are left out"
                           : "shear or morph weights for instances, so each becomes a node");
    if (!node.skin) split_instances(model, index);
  }
}

/// A node can be only one of a skin's joints, so a child stands in for it the next time.
void make_joints_distinct(ModelData& model, ModelData::Skin& skin) {
  std::set<std::size_t> taken;
  for (std::size_t& joint : skin.joints) {
    if (taken.insert(joint).second) continue;
    model.nodes.push_back({.parent = joint});
    joint = model.nodes.size() - 1;
  }
}

/// A primitive has normals for all of its vertices, or is flat and has none.
void complete_normals(Geometry& geometry) {
  if (!CookedGeometry::of(geometry).has_flat_faces()) return;
  GeometryData data = geometry.to_data();
  if (data.normals.empty()) return;
  spell_out_flat_normals(data);
  geometry = Geometry(std::move(data));
}

/// An anisotropic primitive must have tangents of its own, or a normal map to derive them for.
void complete_tangents(ModelData& model) {
  std::map<std::size_t, UvMapping> wanted;
  const auto want = [&](std::size_t geometry, ModelData::OptionalIndex surface) {
    if (!surface || !is_anisotropic(model.surfaces[*surface].material)) return;
    wanted.emplace(geometry, uv_mapping_of(*tangent_map_of(model.surfaces[*surface])));
  };
  for (const std::vector<ModelData::Part>& parts : model.meshes) {
    for (const ModelData::Part& part : parts) {
      want(part.geometry, part.surface);
      for (const ModelData::OptionalIndex surface : part.group_surfaces) {
        want(part.geometry, surface);
      }
    }
  }
  for (const auto& [index, mapping] : wanted) {
    GeometryData data = model.geometries[index].to_data();
    if (add_missing_tangents(mapping, data)) model.geometries[index] = Geometry(std::move(data));
  }
}

/// A primitive without a material gets glTF's own default, which is a metal.
void name_default_material(ModelData& model) {
  if (model.default_material == Material{.metallic = 1, .roughness = 1}) return;
  const std::size_t added = model.surfaces.size();
  const auto name = [&](ModelData::OptionalIndex& surface) {
    if (!surface && model.surfaces.size() == added) {
      model.surfaces.push_back({model.default_material});
    }
    surface = surface.value_or(added);
  };
  for (std::vector<ModelData::Part>& parts : model.meshes) {
    for (ModelData::Part& part : parts) {
      if (part.group_surfaces.empty()) name(part.surface);
      std::ranges::for_each(part.group_surfaces, name);
    }
  }
}

bool animates_visibility(const ModelData& model) {
  return std::ranges::any_of(model.clips, [](const Clip& clip) {
    return std::ranges::count(clip.pointers, visibility_path, &PointerChannel::path) > 0;
  });
}

}  // namespace

void prepare(ModelData& model, Export& output) {
  output.format = "glTF";
  // Most readers would show hidden nodes, so they are kept only for those that had them.
  std::vector<std::size_t> hidden;
  const bool keeps_hidden = model.annotations.uses_node_visibility || animates_visibility(model);
  for (std::size_t i = 0; keeps_hidden && i < model.nodes.size(); ++i) {
    if (!std::exchange(model.nodes[i].is_visible, true)) hidden.push_back(i);
  }
  for (const std::string& loss : make_plain(model)) output.lacks(loss);
  for (const std::size_t node : hidden) model.nodes[node].is_visible = false;
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    split_off_rigid_parts(model, node);
    split_unusual_instances(model, node, output);
  }
  for (ModelData::Skin& skin : model.skins) make_joints_distinct(model, skin);
  std::ranges::for_each(model.geometries, complete_normals);
  name_default_material(model);
  complete_tangents(model);
}

}  // namespace spinney::gltf::writer
