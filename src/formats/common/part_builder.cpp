#include "formats/common/part_builder.hpp"

#include <algorithm>

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/common/budget.hpp"

namespace spinney {

std::size_t PartBuilder::add_geometry(MeshPiece piece) {
  pieces_.push_back(std::move(piece));
  return pieces_.size() - 1;
}

std::size_t PartBuilder::add_material(SourceMaterial material) {
  claim_memory(sizeof material);
  materials_.push_back(std::move(material));
  return materials_.size() - 1;
}

ModelData::Part PartBuilder::part(std::size_t geometry, std::size_t material) {
  static const SourceMaterial plain;
  if (material >= materials_.size()) material = SIZE_MAX;
  const SourceMaterial& source = material != SIZE_MAX ? materials_[material] : plain;
  const MeshPiece& piece = pieces_[geometry];
  // The grey that stands in for a colour must not dim those of the vertices.
  const bool turns_white =
      !piece.data.colors.empty() && source.material.base_color == plain.material.base_color;
  const auto [entry, is_new] =
      variants_.try_emplace({material, turns_white, piece.is_one_sided}, worn_.size());
  if (is_new) {
    claim_memory(sizeof source + sizeof(ModelData::Surface));
    Material& own = worn_.emplace_back(source).material;
    if (turns_white) own.base_color = {1, 1, 1};
    if (piece.is_one_sided) own.side = Side::front;
  }
  wearers_.emplace_back(geometry, entry->second);
  return {geometry, entry->second};
}

void PartBuilder::finish(PictureReader read, const LoadLimits& limits, ModelData& model) {
  add_surfaces(worn_, read, limits, model);
  std::vector<const TextureMap*> normal_maps(pieces_.size());
  for (const auto& [geometry, index] : wearers_) {
    const ModelData::Surface& surface = model.surfaces[index];
    if (surface.textures[normal_slot]) normal_maps[geometry] = &surface.material.normal_map;
    if (surface.textures[base_color_slot] && worn_[index].has_spare_vertex_colors) {
      pieces_[geometry].data.colors = {};
    }
  }
  std::vector<std::optional<Geometry>> cooked(pieces_.size());
  parallel_step(pieces_.size(), 0.9, [&](std::size_t i) {
    GeometryData& data = pieces_[i].data;
    if (normal_maps[i] != nullptr) add_missing_tangents(uv_mapping_of(*normal_maps[i]), data);
    cooked[i].emplace(std::move(data));
  });
  for (std::optional<Geometry>& geometry : cooked) {
    if (geometry) model.geometries.push_back(std::move(*geometry));
  }
  check_model(model);
}

void PartBuilder::finish(const ReadRequest& request, ModelData& model) {
  const auto read = [&](const std::string& name, std::string& remark) {
    return decode_named_picture(request.uris.read(name, remark).bytes, name);
  };
  finish(read, request.options.limits, model);
}

ModelData model_of_mesh(PolygonMesh mesh, std::span<const MeshObject> objects,
                        std::vector<SourceMaterial> materials, const ReadRequest& request) {
  ModelData model;
  model.lacks_units = true;
  if (mesh.has_polygons() &&
      !std::ranges::all_of(mesh.positions, [](const DVec3& place) { return is_finite(place); })) {
    model.warnings.emplace_back("some vertices are not finite, and their faces are left out");
  }
  Budget(request.options.limits).spend_nodes(1 + objects.size());
  model.nodes.resize(1 + objects.size());
  std::vector<DVec3> origins(model.nodes.size(), DVec3(0));
  PartBuilder parts;
  for (SourceMaterial& material : materials) parts.add_material(std::move(material));
  for (MeshPiece& piece : to_pieces(std::move(mesh))) {
    ModelData::OptionalIndex& own = model.nodes[1 + piece.object].mesh;
    const std::size_t index = own.value_or(model.meshes.size());
    if (!std::exchange(own, index)) model.meshes.emplace_back();
    origins[1 + piece.object] = piece.origin;
    model.meshes[index].push_back(parts.add_part(std::move(piece)));
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::optional<std::size_t> above = objects[i].parent;
    const std::size_t parent = above ? *above + 1 : 0;
    ModelData::Node& node = model.nodes[1 + i];
    node.name = objects[i].name;
    node.parent = parent;
    node.transform.translation = origins[1 + i] - origins[parent];
  }
  parts.finish(request, model);
  return model;
}

}  // namespace spinney
