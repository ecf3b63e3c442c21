#include "physics/land.hpp"

#include "core/affine.hpp"
#include "core/ids.hpp"
#include "core/volume.hpp"
#include "scene/scene_data.hpp"

namespace spinney::physics {
namespace {

Square within_region(const FieldData& field, Square cell) {
  const int mask = field.layout.region_size / cell_side - 1;
  return {cell.x & mask, cell.z & mask};
}

/// How far a plant's collider may reach out of its cell, unless it is scaled or leans a great deal.
double overhang_of(const FieldData& field) {
  double most = 0;
  for (const CookedType& type : field.types) {
    const PlantCollider collider = type.given.collider.value_or(PlantCollider());
    most = std::max(most, (4 * collider.radius + collider.height / 2).in_metres());
  }
  return most;
}

}  // namespace

void Land::add_ground(Entity entity, const FieldData& field, Square cell, Patch& patch) {
  const Heights& heights = field.find_region(field.region_of(cell))->heights;
  const Square own = within_region(field, cell);
  if (heights.empty() || heights.node(0, own).quads == 0) return;
  const glm::dmat3 linear(patch.source.matrix);
  auto triangles = std::make_unique<btTriangleMesh>();
  for (int i = 0; i < cell_side * cell_side; ++i) {
    const auto corner = [&](int dx, int dz) {
      const glm::ivec2 at(i % cell_side + dx, i / cell_side + dz);
      const float height = heights.at(own.x * cell_side + at.x, own.z * cell_side + at.y);
      return to_bullet(linear * DVec3(at.x * field.spacing(), height, at.y * field.spacing()));
    };
    const std::array quad = {corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)};
    if (std::isnan((quad[0] + quad[1] + quad[2] + quad[3]).length2())) continue;
    triangles->addTriangle(quad[0], quad[2], quad[1]);
    triangles->addTriangle(quad[1], quad[2], quad[3]);
  }
  const DVec3 origin =
      transform_point(patch.source.matrix, DVec3(cell.x, 0, cell.z) * field.cell_width());
  patch.solids.emplace_back(world_, Identity{entity},
                            std::make_shared<StaticMeshShape>(std::move(triangles)),
                            to_bullet({origin}, DVec3(0)));
}

void Land::add_plants(Entity entity, const FieldData& field, Square cell, Patch& patch) {
  const Square region = field.region_of(cell);
  const Cell* own = field.find_region(region)->find_cell(cell);
  for (std::uint32_t i = 0; own != nullptr && i < own->plants.size(); ++i) {
    const std::optional<PlantCollider>& collider = field.types[own->plants[i].type].given.collider;
    if (!collider) continue;
    const Plant plant = unpack(own->plants[i], field.origin_of(region));
    const Transform placed =
        decompose(compose(patch.source.matrix, to_matrix(plant.transform))).outer;
    const double radius =
        collider->radius.in_metres() * std::max(std::abs(placed.scale.x), std::abs(placed.scale.z));
    const double half_height = collider->height.in_metres() * placed.scale.y / 2;
    if (radius == 0 || half_height == 0) continue;
    patch.solids.emplace_back(
        world_, Identity{entity, PlantId{{cell.x, cell.z}, i, own->version}, unique_number()},
        std::make_shared<btCylinderShape>(btVector3(radius, std::abs(half_height), radius)),
        to_bullet(placed, {0, half_height, 0}));
  }
}

bool Land::want(Entity entity, Field& field, const DAffine& matrix, Square cell) {
  FieldData& data = FieldData::of(field);
  const Square square = data.region_of(cell);
  const auto [entry, is_new] = patches_.try_emplace({entity, cell});
  Patch& patch = entry->second;
  patch.last_use = update_count_;
  // A region that is streamed out cannot be edited, so what was made of it still holds.
  const bool is_in_place = patch.source.matrix == matrix && patch.source.spacing == data.spacing();
  if (is_in_place && data.find_region(square) == nullptr && data.regions.contains(square)) {
    return false;
  }
  data.load({&square, 1});

  Source source = {0, 0, data.spacing(), matrix};
  const Region* region = data.find_region(square);
  if (region != nullptr && !region->heights.empty()) {
    source.ground_version = region->heights.node(0, within_region(data, cell)).version;
  }
  if (const Cell* own = region != nullptr ? region->find_cell(cell) : nullptr) {
    source.plant_version = own->version;
  }
  if (source != patch.source) {
    patch.source = source;
    patch.last_change = is_new ? 0 : update_count_;
    patch.solids.clear();
    if (region != nullptr) add_ground(entity, data, cell, patch);
    if (region != nullptr) add_plants(entity, data, cell, patch);
  }
  return patch.last_change == update_count_;
}

std::vector<std::size_t> Land::update(Scene& scene, std::span<const Box> reaches) {
  constexpr std::uint64_t updates_kept =
      240;  // So that a body on a border does not make them again and again.
  constexpr double most_cells = 8;  // To each side of a body, however large or fast it is.
  ++update_count_;
  std::vector<std::size_t> disturbed;
  const SceneData& data = SceneData::of(scene);
  for (const std::uint32_t node : data.fields.owners()) {
    const Entity entity = data.entity_at(node);
    Field& field = *scene.field(entity);
    const DAffine matrix = scene.world_matrix(entity);
    if (is_collapsed(glm::dmat3(matrix))) continue;
    const DAffine inverse(glm::inverse(glm::dmat4(matrix)));
    const double width = FieldData::of(field).cell_width();
    const double overhang = overhang_of(FieldData::of(field));
    for (std::size_t i = 0; i < reaches.size(); ++i) {
      const Box box = Volume::of(inverse, reaches[i].center(), reaches[i].size() / 2.0).box();
      if (!is_finite(box.size())) continue;
      const GroundPoint half = glm::min(on_ground(box.size()) / 2.0 + overhang, most_cells * width);
      bool has_changed = false;
      for_each_square({on_ground(box.center()) - half, on_ground(box.center()) + half}, width,
                      [&](Square cell) { has_changed |= want(entity, field, matrix, cell); });
      if (has_changed) disturbed.push_back(i);
    }
  }
  const std::size_t gone = std::erase_if(
      patches_, [&](const auto& entry) { return !scene.contains(entry.first.first); });
  for (std::size_t i = 0; gone > 0 && i < reaches.size(); ++i) disturbed.push_back(i);
  std::erase_if(patches_, [&](const auto& entry) {
    return entry.second.last_use + updates_kept < update_count_;
  });
  return disturbed;
}

}  // namespace spinney::physics
