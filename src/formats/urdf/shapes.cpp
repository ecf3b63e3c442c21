#include "formats/urdf/shapes.hpp"

#include <array>

#include "core/affine.hpp"
#include "formats/common/source_material.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/urdf/mesh_file.hpp"
#include "spinney/geometry/shapes.hpp"

namespace spinney::urdf {
namespace {

/// With this many sides, a round shape is within 0.5% of its radius.
constexpr int round_segments = 48;

/// Whether it is only what a reader gives to a mesh that has no material.
bool is_stand_in(const ModelData::Surface& surface) {
  const Material& material = surface.material;
  const Material usual = SourceMaterial().material;
  return (material.name.empty() || material.name == "DefaultMaterial") &&
         material.shading == usual.shading && surface.textures == ModelData::Surface().textures &&
         (!material.name.empty() || material.base_color == usual.base_color);
}

}  // namespace

std::optional<Shapes::Sized> Shapes::shape_of(Xml element) {
  const std::string_view kind = element.name();
  if (kind == "mesh") {
    const DVec3 scale = document_.vector_or(element, "scale", DVec3(1));
    return Sized{mesh_file(element), scale};
  }
  if (kind == "box") {
    return Sized{primitive(kind, [] { return make_box(); }), measures_of(element, "size", 3)};
  }
  if (kind == "sphere") {
    const auto make = [] { return make_sphere({1_m, round_segments, round_segments / 2}); };
    return Sized{primitive(kind, make), DVec3(measures_of(element, "radius", 1).x)};
  }
  if (kind == "cylinder") {
    const auto make = [] { return make_cylinder({.radial_segments = round_segments}); };
    const DAffine y_to_z(DVec3(1, 0, 0), DVec3(0, 0, 1), DVec3(0, -1, 0), DVec3(0));
    const double radius = measures_of(element, "radius", 1).x;
    return Sized{primitive(kind, make, y_to_z),
                 {radius, radius, measures_of(element, "length", 1).x}};
  }
  model_.warnings.push_back(
      fmt::format("the shape {} is not part of URDF, and is left out", quoted_word(kind)));
  return std::nullopt;
}

DVec3 Shapes::measures_of(Xml element, const char* attribute, std::size_t count) const {
  const std::string_view text = document_.text_of(element, attribute);
  std::array<double, 3> measures{};
  document_.read_numbers(element, attribute, std::span(measures).first(count));
  if (std::ranges::min(measures) < 0) {
    document_.fail_at(element, "the {} of <{}> is {}, but must not be negative", attribute,
                      element.name(), quoted_word(text));
  }
  return {measures[0], measures[1], measures[2]};
}

const Shape* Shapes::primitive(std::string_view kind, FunctionRef<Geometry()> make,
                               const DAffine& shape_from_piece) {
  Shape& shape = primitives_[kind];
  if (shape.pieces.empty()) {
    shape.meshes.emplace_back().push_back({model_.geometries.size()});
    shape.pieces.push_back({shape_from_piece});
    add_geometry(make());
  }
  return &shape;
}

const Shape* Shapes::mesh_file(Xml element) {
  const std::string uri(document_.text_of(element, "filename"));
  const auto [entry, is_new] = files_.try_emplace(uri);
  try {
    if (is_new) entry->second = adopt(read_mesh_file(uri, request_, model_.warnings));
  } catch (const Error& error) {
    rethrow_at(document_.place_of(element), error);
  }
  return &entry->second;
}

Shape Shapes::adopt(ModelData mesh) {
  const std::size_t first_geometry = model_.geometries.size();
  const std::size_t first_texture = model_.textures.size();
  for (Geometry& geometry : mesh.geometries) add_geometry(std::move(geometry));
  for (const Texture& texture : mesh.textures) {
    texels_.spend(texture);
    model_.textures.push_back(texture);
  }
  std::vector<ModelData::OptionalIndex> numbers;
  for (ModelData::Surface& surface : mesh.surfaces) {
    if (is_stand_in(surface)) {
      numbers.emplace_back();
      continue;
    }
    for (ModelData::OptionalIndex& texture : surface.textures) {
      if (texture) *texture += first_texture;
    }
    numbers.emplace_back(model_.surfaces.size());
    model_.surfaces.push_back(std::move(surface));
  }
  const auto renumber = [&](ModelData::OptionalIndex& surface) {
    if (surface) surface = numbers[*surface];
  };
  for (std::vector<ModelData::Part>& parts : mesh.meshes) {
    for (ModelData::Part& part : parts) {
      part.geometry += first_geometry;
      renumber(part.surface);
      std::ranges::for_each(part.group_surfaces, renumber);
    }
  }
  Shape shape = {std::move(mesh.meshes)};
  const std::vector<DAffine> world = mesh.world_matrices();
  for (std::size_t i = 0; i < world.size(); ++i) {
    const ModelData::Node& node = mesh.nodes[i];
    if (!node.mesh) continue;
    shape.pieces.push_back({world[i], *node.mesh, node.instances, node.morph_weights});
  }
  return shape;
}

void Shapes::add_geometry(Geometry geometry) {
  // Its reader has claimed its memory, but knew nothing of the other meshes' vertices.
  const ScopedValue is_claimed_already(LoadGuard::current(), nullptr);
  budget_.spend_geometry(geometry.positions().size(), geometry.indices().size(),
                         geometry.morph_target_count());
  model_.geometries.push_back(std::move(geometry));
}

}  // namespace spinney::urdf
