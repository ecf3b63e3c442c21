#include "formats/common/export.hpp"
#include "assets/lenses.hpp"

#include <algorithm>
#include <array>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "formats/common/encoding.hpp"

namespace spinney {
namespace {

/// Roughly the farthest that any two things in the model are apart.
double span_of(const ModelData& model) {
  const std::vector<DAffine> world = model.world_matrices();
  Box places;
  double reach = 0;
  for (std::size_t i = 0; i < world.size(); ++i) {
    const ModelData::Node& node = model.nodes[i];
    places.include(world[i][3]);
    for (const Affine& instance :
         node.instances ? node.instances->matrices() : std::span<const Affine>()) {
      places.include(transform_point(world[i], instance[3]));
    }
    if (!node.mesh) continue;
    for (const ModelData::Part& part : model.meshes[*node.mesh]) {
      const double own = CookedGeometry::of(model.geometries[part.geometry]).bounds.reach();
      reach = std::max(reach, own * largest_stretch(glm::dmat3(world[i])));
    }
  }
  const double span = glm::length(places.size()) + 2 * reach;
  return std::isnormal(span) ? span : 1;
}

}  // namespace

std::string Export::add_side_file(std::string_view ending, std::string bytes) {
  return side_files.insert_or_assign(stem + std::string(ending), std::move(bytes)).first->first;
}

void Export::lacks(std::string_view thing) {
  warnings.insert(fmt::format("{} has no {}", format, thing));
}

void Export::lacks_for_others(std::string_view thing) {
  lacks(fmt::format("{}, so only Spinney will show that", thing));
}

void Export::lacks_extras_of(const ModelData& model, std::initializer_list<Annotated> kinds) {
  constexpr auto names = std::to_array<std::string_view>(
      {"the asset", "the file", "the scene", "nodes", "meshes", "materials", "pictures", "cameras",
       "lights", "skins", "clips"});
  for (const auto& [owner, annotation] : model.annotations.entries) {
    if (annotation.extras.empty() || std::ranges::find(kinds, owner.first) == kinds.end()) continue;
    lacks(fmt::format("place for the extras of {}", names[static_cast<std::size_t>(owner.first)]));
  }
  for (const std::vector<ModelData::Part>& parts : model.meshes) {
    for (const ModelData::Part& part : parts) {
      if (!part.extras.empty()) lacks("place for the extras of primitives");
    }
  }
}

std::string to_plain_name(std::string_view name) {
  std::string plain = repair_utf8(name);
  const auto is_syntax = [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' || letter == 0x7f || letter == '#' ||
           letter == '\\';
  };
  std::ranges::replace_if(plain, is_syntax, '_');
  plain.erase(0, plain.find_first_not_of(' '));
  plain.erase(plain.find_last_not_of(' ') + 1);
  return plain;
}

Camera completed(Camera camera, const ModelData& model, Export& output) {
  if (!is_rectilinear(camera)) {
    output.lacks("lens distortion and panoramas, so a camera loses that");
  }
  if (std::holds_alternative<Panorama>(camera.lens)) camera.lens = Perspective{90_deg};
  if (const Intrinsics* lens = intrinsics_of(camera)) {
    output.lacks("cameras in pixels, so one becomes a centred field of view");
    camera.lens = Perspective{radians(2 * std::atan(std::max(lens->cy + 0.5, 1.0) / lens->fy))};
  }
  if (camera.near_plane && camera.far_plane) return camera;
  const Length span = meters(span_of(model));
  const Length near =
      camera.near_plane.value_or(std::min(span, camera.far_plane.value_or(span)) / 1e4);
  return {camera.lens, near, camera.far_plane.value_or(near + 10 * span), camera.aspect_ratio};
}

}  // namespace spinney
