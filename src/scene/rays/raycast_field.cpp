#include "foliage/field_data.hpp"
#include "scene/rays/ray_search.hpp"

namespace spinney::rays {
namespace {

/// Looks for hits in one region. Its matrix is relative to the ray's origin.
struct RegionSearch {
  Query& query;
  const Field& field;
  const FieldData& data;
  Entity entity;
  DAffine matrix;
  LocalRay ray;

  /// `first_number` is that of the group above, among all of the field's plants.
  void visit(const PlantGroup& group, std::uint64_t first_number) const {
    if (!ray.may_hit(group.center, group.half_size)) return;
    first_number += group.first_number;
    for (std::size_t i = 0; i < group.child_count; ++i) {
      if (group.holds_plants) {
        visit(group.plants()[i], first_number + i);
      } else {
        visit(group.groups()[i], first_number);
      }
    }
  }

  void visit(const PackedPlant& plant, std::uint64_t number) const {
    const std::size_t before = query.hits.size();
    for (const PlantPart& own : data.types[plant.type].levels[0].parts) {
      const MeshPart part = {
          .geometry = own.geometry, .meshlets = own.meshlets, .bounds = own.geometry->bounds};
      PartSearch{
          query, part, own.look.material, own.look.textures[base_color_slot], {.node = entity}}
          .visit_object(compose(matrix, DAffine(plant.matrix())), {});
    }
    const std::optional<PlantId> id =
        query.hits.size() > before ? field.plant_numbered(number) : std::nullopt;
    for (RayHit& hit : std::span(query.hits).subspan(before)) hit.plant = id;
  }

  /// A square of `side` quads. Below a cell's size, the cell's range of heights stands in.
  void visit(const Heights& heights, Square square, int side) const {
    const int level =
        std::countr_zero(static_cast<unsigned>(side)) - std::countr_zero(unsigned{cell_side});
    const Heights::Node& node = heights.node(std::max(level, 0), square.above(std::max(-level, 0)));
    const Rectangle area = square.area(side * data.spacing());
    const Box box = {{area.min.x, node.min, area.min.y}, {area.max.x, node.max, area.max.y}};
    if (node.quads == 0 || !ray.may_hit(box.center(), box.size() / 2.0)) return;
    for (int i = 0; i < 4 && side > 1; ++i) {
      visit(heights, {2 * square.x + i % 2, 2 * square.z + i / 2}, side / 2);
    }
    if (side == 1) visit_quad(heights, square);
  }

  void visit_quad(const Heights& heights, Square quad) const {
    std::array<DVec3, 4> corners;
    for (int i = 0; i < 4; ++i) {
      const glm::ivec2 at(quad.x + i % 2, quad.z + i / 2);
      corners[static_cast<std::size_t>(i)] = transform_point(
          matrix, {at.x * data.spacing(), heights.at(at.x, at.y), at.y * data.spacing()});
    }
    if (!is_finite(corners[0] + corners[1] + corners[2] + corners[3])) return;
    const glm::dmat3 linear(matrix);
    for (const std::array<DVec3, 3>& triangle :
         {std::array{corners[0], corners[2], corners[1]}, {corners[1], corners[2], corners[3]}}) {
      const std::optional<Intersection> intersection =
          intersect_triangle(query.ray.direction, triangle);
      if (!intersection || intersection->distance < query.near ||
          intersection->distance > query.far || intersection->is_clockwise != is_mirrored(linear)) {
        continue;
      }
      const DVec3 point = query.ray.direction * intersection->distance;
      const auto ground = heights.sample(
          on_ground(inverse_transform_point(matrix, point)) / data.spacing(), data.spacing());
      const DVec3 normal =
          glm::transpose(glm::inverse(linear)) * DVec3(ground ? ground->normal : Vec3(0, 1, 0));
      query.add({.distance = meters(intersection->distance),
                 .point = query.ray.origin + point,
                 .normal = glm::normalize(normal),
                 .node = entity});
      return;
    }
  }
};

}  // namespace

void cast_at_field(Query& query, const SceneData& data, std::uint32_t node, const Field& field) {
  const FieldData& own = FieldData::of(field);
  std::uint64_t first_number = 0;
  for (const auto& [square, slot] : own.regions) {
    DAffine matrix = data.hierarchy.world_matrix(node);
    matrix[3] = transform_point(matrix, own.origin_of(square)) - query.ray.origin;
    const RegionSearch search = {
        query, field, own, data.entity_at(node), matrix, LocalRay(query, matrix, 0)};
    const Box box = own.box_of(square, slot.summary);
    // A region is read from its file only for a ray that comes near it.
    const bool is_near =
        slot.region || (!box.empty() && search.ray.may_hit(box.center() - own.origin_of(square),
                                                           box.size() / 2.0 + own.spacing()));
    if (const Region* region = is_near ? own.consult_region(square) : nullptr) {
      if (!region->groups.empty()) search.visit(region->groups.back(), first_number);
      if (!region->heights.empty()) search.visit(region->heights, {}, region->heights.size());
    }
    first_number += slot.summary.plant_count();
  }
}

}  // namespace spinney::rays
