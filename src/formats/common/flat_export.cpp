#include "formats/common/flat_export.hpp"

#include <utility>

#include "assets/plain_model.hpp"
#include "geometry/vertex_arrays.hpp"
#include "geometry/weld.hpp"

namespace spinney {

void prepare_flat_export(ModelData& model, Export& output) {
  for (const std::string& loss : make_plain(model)) output.lacks(loss);
  const auto note = [&](bool is_there, std::string_view thing) {
    if (is_there) output.lacks(thing);
  };
  note(!model.clips.empty(), "clips");
  note(!model.cameras.empty(), "cameras");
  note(model.fog.has_value(), "fog");
  output.lacks_extras_of(
      model, {Annotated::asset, Annotated::file, Annotated::scene, Annotated::node, Annotated::mesh,
              Annotated::surface, Annotated::texture});
  for (const ModelData::Node& node : model.nodes) {
    note(node.light.has_value(), "lights");
    if (!node.mesh) continue;
    note(node.skin || !node.morph_weights.empty(),
         "skins or morph targets, so one pose is written");
    note(node.instances.has_value(), "instances, so each is written in full");
    note(node.parent && model.nodes[*node.parent].mesh,
         "hierarchy, so each object is written where it is in the world");
  }
}

void for_each_copy(const ModelData& model, RestPose& pose,
                   FunctionRef<void(const RestPose::Piece&, GeometryData&)> visit) {
  for (const RestPose::Piece& piece : pose.pieces()) {
    GeometryData data = {.topology = piece.geometry->topology};
    const bool has_flat_faces = piece.geometry->has_flat_faces();
    const bool shows_back = model.material_of(piece.surface).side == Side::back;
    pose.add_piece(piece, data, [&] {
      GeometryData copy = std::exchange(data, {.topology = data.topology});
      if (has_flat_faces) spell_out_flat_normals(copy);
      if (shows_back && copy.topology == Topology::triangles) turn_inside_out(copy);
      visit(piece, copy);
    });
  }
}

std::vector<Vec2> uvs_as_laid(const GeometryData& data, const TextureMap& map) {
  std::vector<Vec2> uvs = map.uv_set == 1 ? data.second_uvs : data.uvs;
  const glm::mat3x2 transform = uv_transform_of(map);
  for (Vec2& uv : uvs) {
    const Vec2 placed = transform * Vec3(uv, 1);
    uv = {placed.x, 1 - placed.y};
  }
  return uvs;
}

}  // namespace spinney
