// Bakes a model's rest pose into one geometry.

#include <algorithm>
#include <map>

#include "assets/plain_model.hpp"
#include "assets/rest_pose.hpp"
#include "core/fail.hpp"

namespace spinney {
namespace {

/// What the pieces of a group share. A volume's thickness is in its mesh's units, which are about
/// to become the model's, so glass takes a material for each scale that it comes in.
struct Look {
  ModelData::OptionalIndex surface;
  float thickness_scale = 1;

  auto operator<=>(const Look&) const = default;
};

using PiecesByLook = std::map<Look, std::vector<RestPose::Piece>>;

void add_part(Topology topology, const PiecesByLook& by_look, RestPose& pose, ModelData& baked) {
  ModelData::Part part{baked.geometries.size()};
  GeometryData data{.topology = topology, .flat_shading = true};  // Zero normals stay so.
  for (const auto& [look, pieces] : by_look) {
    const auto start = static_cast<std::uint32_t>(data.indices.size());
    for (const RestPose::Piece& piece : pieces) pose.add_piece(piece, data);
    data.groups.push_back({start, static_cast<std::uint32_t>(data.indices.size()) - start,
                           static_cast<std::uint32_t>(data.groups.size())});
    part.group_surfaces.push_back(look.surface);
    if (look.surface && look.thickness_scale != 1) {
      part.group_surfaces.back() = baked.surfaces.size();
      ModelData::Surface scaled = baked.surfaces[*look.surface];
      scaled.material.thickness = scaled.material.thickness * look.thickness_scale;
      baked.surfaces.push_back(std::move(scaled));
    }
  }
  if (data.uvs.empty() ? std::ranges::count(data.second_uvs, Vec2(0)) == std::ssize(data.second_uvs)
                       : data.second_uvs == data.uvs) {
    data.second_uvs.clear();
  }
  baked.geometries.emplace_back(std::move(data));
  baked.meshes[0].push_back(part);
}

ModelData bake(ModelData model) {
  make_plain(model);
  RestPose pose(model);
  std::map<Topology, PiecesByLook, std::greater<>> sorted;  // Triangles first.
  for (const RestPose::Piece& piece : pose.pieces()) {
    Look look = {piece.surface};
    if (model.material_of(piece.surface).thickness > Length()) {
      look.thickness_scale = static_cast<float>(std::min(1e30, pose.scale_of(piece)));
    }
    sorted[piece.geometry->topology][look].push_back(piece);
  }

  ModelData baked = model;
  baked.lacks_up = model.lacks_up || model.lacks_units;
  baked.lacks_units = false;
  baked.has_shadow_flags = false;
  baked.geometries.clear();
  baked.meshes.assign(1, {});
  baked.nodes = {{.name = model.name, .transform = {pose.origin()}, .mesh = 0}};
  baked.joints.clear();
  baked.skins.clear();
  baked.clips.clear();
  baked.cameras.clear();
  baked.lights.clear();
  baked.exposure = 1;
  std::erase_if(baked.annotations.entries, [](const auto& entry) {
    const Annotated kind = entry.first.first;
    return kind >= Annotated::node && kind != Annotated::surface && kind != Annotated::texture;
  });
  for (const auto& [topology, by_look] : sorted) add_part(topology, by_look, pose, baked);
  return baked;
}

}  // namespace

Model to_static(const Model& model) {
  return ModelData::seal(with_place("to_static", [&] { return bake(ModelData::of(model)); }));
}

}  // namespace spinney
