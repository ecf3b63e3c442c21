#include "foliage/cooked_type.hpp"

#include <algorithm>
#include <cmath>

#include "assets/cooked_texture.hpp"
#include "core/fail.hpp"
#include "core/volume.hpp"
#include "foliage/plant_look.hpp"
#include "foliage/plant_shape.hpp"

namespace spinney {
namespace {

constexpr std::size_t max_levels = 10;

void check_length(std::string_view name, Length length) {
  if (!(length >= 0_m && length.in_meters() < 1e30)) {
    fail("{} is {} m, but must be finite and not negative", name, length.in_meters());
  }
}

void check_type(const PlantType& type) {
  if (type.levels.empty() || type.levels.size() > max_levels) {
    fail("it has {} levels, but must have from 1 to {}", type.levels.size(), max_levels);
  }
  for (std::size_t i = 1; i < type.levels.size(); ++i) {
    check_length("a level's distance", type.levels[i].distance);
    if (type.levels[i].distance <= (i > 1 ? type.levels[i - 1].distance : 0_m)) {
      fail("level {} does not start farther off than the one before", i);
    }
  }
  check_length("visibility", type.visibility.value_or(0_m));
  check_length("shadow_distance", type.shadow_distance.value_or(0_m));
  if (!(type.fade >= 0 && type.fade <= 0.5)) {
    fail("fade is {}, but must be from 0 to 0.5", type.fade);
  }
  if (type.shadow_level >= type.levels.size()) {
    fail("shadow_level is {}, past the last of {} levels", type.shadow_level, type.levels.size());
  }
  if (const double sway = type.sway.value_or(0); !(sway >= 0 && sway <= 4)) {
    fail("sway is {}, but must be from 0 to 4", sway);
  }
  if (!(type.translucency >= 0 && type.translucency <= 1)) {
    fail("translucency is {}, but must be from 0 to 1", type.translucency);
  }
  if (type.anisotropy < 1 || type.anisotropy > max_anisotropy) {
    fail("anisotropy is {}, but must be from 1 to {}", type.anisotropy, max_anisotropy);
  }
  if (type.collider) {
    check_length("the collider's radius", type.collider->radius);
    check_length("the collider's height", type.collider->height);
  }
}

/// Plants are too many to sort, or to look through.
OwnMaterial look_of(const ModelData& model, ModelData::OptionalIndex surface) {
  OwnMaterial look = {model.material_of(surface)};
  Material& material = look.material;
  if (material.alpha_mode == AlphaMode::blend) {
    material.alpha_mode = AlphaMode::mask;
    material.alpha_cutoff = 0.5f;
  }
  if (material.shading == Shading::shadow_catcher) material.shading = Shading::unlit;
  material.transmission = 0;
  material.wireframe = false;
  for (std::size_t slot = 0; surface && slot < map_slot_count; ++slot) {
    if (const auto texture = model.surfaces[*surface].textures[slot]) {
      look.textures[slot] = &CookedTexture::of(model.textures[*texture]);
    }
  }
  return look;
}

CookedLevel cook_impostor(const Model& model) {
  const ModelData& data = ModelData::of(model);
  const bool is_one_part = data.meshes.size() == 1 && data.meshes[0].size() == 1;
  const CookedGeometry* cards =
      is_one_part ? &CookedGeometry::of(data.geometries[data.meshes[0][0].geometry]) : nullptr;
  if (cards == nullptr || cards->meshlets.empty() || cards->normals.empty() ||
      cards->meshlets.size() != cards->groups.size()) {
    fail("a level is marked as an impostor, but is not from bake_impostor");
  }
  CookedLevel level = {model,
                       {{cards, cards->meshlets_of(cards->drawn_primitives),
                         look_of(data, data.meshes[0][0].surface)}}};
  for (const Meshlet& card : cards->meshlets) {
    level.views.push_back(cards->normals[cards->meshlet_vertices[card.first_vertex]]);
  }
  level.axis = {cards->bounds.center.x, cards->bounds.center.z};
  for (const Vec3& corner : cards->positions) {
    const float radius = glm::distance(Vec2(corner.x, corner.z), level.axis);
    for (const Vec2 end : {level.axis - radius, level.axis + radius}) {
      level.box.include({end.x, corner.y, end.y});
    }
  }
  level.triangle_count = cards->meshlets[0].triangle_count;
  return level;
}

CookedLevel cook_level(const Model& model) {
  const auto is_baked = [](const ModelData& data) {
    return data.nodes.size() == 1 && data.meshes.size() == 1 && data.nodes[0].mesh &&
           data.nodes[0].is_visible && !data.nodes[0].instances && !data.nodes[0].skin &&
           data.nodes[0].morph_weights.empty() && to_matrix(data.nodes[0].transform) == DAffine(1);
  };
  CookedLevel level = {is_baked(ModelData::of(model)) ? model : to_static(model)};
  const ModelData& data = ModelData::of(level.baked);
  if (!is_baked(data)) fail("its model lies more than 10 km from its own origin");
  for (const ModelData::Part& part : data.meshes[0]) {
    const CookedGeometry& geometry = CookedGeometry::of(data.geometries[part.geometry]);
    if (geometry.topology != Topology::triangles) continue;
    part.for_each_run(geometry, [&](ModelData::OptionalIndex surface, PrimitiveRange range) {
      level.parts.push_back({&geometry, geometry.meshlets_of(range), look_of(data, surface)});
      level.box = joined(level.box, geometry.box);
      level.triangle_count += range.end - range.first;
    });
  }
  return level;
}

}  // namespace

CookedType::CookedType(PlantType source, const std::deque<CookedType>& others)
    : given(std::move(source)) {
  check_type(given);
  Box box;
  for (const PlantLevel& level : given.levels) {
    levels.push_back(level.is_impostor ? cook_impostor(level.model) : cook_level(level.model));
    box = joined(box, levels.back().box);
  }
  if (box.empty()) fail("it has no triangles");
  // Culling and drawing each make a plant's matrix, and round differently.
  const double room = 1e-4 * glm::length(glm::max(-box.min, box.max));
  const auto limit_of = [](std::optional<Length> distance) {
    return distance ? static_cast<float>(distance->in_meters()) : INFINITY;
  };
  reach = {LocalBounds::around({box.min - room, box.max + room}), limit_of(given.visibility),
           std::min(limit_of(given.visibility), limit_of(given.shadow_distance))};

  // A taller plant is stiffer and slower, as a pendulum is.
  const double height = std::max({box.max.y, -box.min.y, 1e-3});
  const double sway = given.sway ? *given.sway : static_cast<double>(looks_alive(levels[0]));
  lean = static_cast<float>(std::min(sway * 0.45 / std::sqrt(height), 1.0));
  frequency = std::min(1.1 / std::sqrt(height), 2.0);
  reach.sway = lean * static_cast<float>(height);
  dress(*this, others);
}

}  // namespace spinney
