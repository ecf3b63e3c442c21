#include "physics/land.hpp"

#include "core/affine.hpp"
#include "core/ids.hpp"
#include "core/volume.hpp"
#include "scene/scene_data.hpp"

namespace spinney::physics {
namespace {

/// Visits the plants of the groups that reach into a box, which is in their region's space.
void for_each_plant_near(const PlantGroup& group, const Box& box,
                         FunctionRef<void(const PackedPlant&)> visit) {
  if (glm::any(glm::greaterThan(glm::abs(DVec3(group.center) - box.center()),
                                DVec3(group.half_size) + box.size() / 2.0))) {
    return;
  }
  for (std::size_t i = 0; i < group.child_count; ++i) {
    if (group.holds_plants) {
      visit(group.plants()[i]);
    } else {
      for_each_plant_near(group.groups()[i], box, visit);
    }
  }
}

}  // namespace

void Land::add_ground(const Site& site, Square cell, Patch& patch) {
  const FieldData& field = *site.field;
  const Heights& heights = field.find_region(field.region_of(cell))->heights;
  const Square own = cell.within(field.layout.region_size);
  if (heights.empty() || heights.node(0, own).quads == 0) return;
  const glm::dmat3 linear(patch.source.matrix);
  const double winding = is_mirrored(linear) ? -1 : 1;
  Identity identity = {site.entity};
  auto triangles = std::make_unique<btTriangleMesh>();
  for (int i = 0; i < cell_side * cell_side; ++i) {
    const auto corner = [&](int dx, int dz) {
      const glm::ivec2 at(i % cell_side + dx, i / cell_side + dz);
      const float height = heights.at(own.x * cell_side + at.x, own.z * cell_side + at.y);
      return to_bullet(linear * DVec3(at.x * field.spacing(), height, at.y * field.spacing()));
    };
    const std::array quad = {corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)};
    if (std::isnan((quad[0] + quad[1] + quad[2] + quad[3]).length2())) continue;
    for (const auto& [a, b, c] :
         {std::array{quad[0], quad[2], quad[1]}, {quad[1], quad[2], quad[3]}}) {
      triangles->addTriangle(a, b, c);
      identity.face_normals.push_back((b - a).cross(c - a).normalized() * winding);
    }
  }
  const DVec3 origin =
      transform_point(patch.source.matrix, DVec3(cell.x, 0, cell.z) * field.cell_width());
  patch.solids.emplace_back(world_, std::move(identity),
                            std::make_shared<StaticMeshShape>(std::move(triangles)),
                            to_bullet({origin}, DVec3(0)));
}

void Land::add_plants(const Site& site, Square cell, Patch& patch) {
  const FieldData& field = *site.field;
  const Square region = field.region_of(cell);
  const Cell* own = field.find_region(region)->find_cell(cell);
  for (std::uint32_t i = 0; own != nullptr && i < own->plants.size(); ++i) {
    const std::optional<PlantCollider>& collider = field.types[own->plants[i].type].given.collider;
    if (!collider) continue;
    const Plant plant = unpack(own->plants[i], field.origin_of(region));
    const Transform placed =
        decompose(compose(patch.source.matrix, to_matrix(plant.transform))).outer;
    const double radius =
        collider->radius.in_meters() * std::max(std::abs(placed.scale.x), std::abs(placed.scale.z));
    const double half_height = collider->height.in_meters() * placed.scale.y / 2;
    if (radius == 0 || half_height == 0) continue;
    patch.solids.emplace_back(
        world_,
        Identity{site.entity, PlantId{{cell.x, cell.z}, i, own->run.version}, unique_number()},
        std::make_shared<btCylinderShape>(btVector3(radius, std::abs(half_height), radius)),
        to_bullet(placed, {0, half_height, 0}));
  }
}

Land::Source Land::source_of(const Site& site, Square cell) {
  const FieldData& field = *site.field;
  Source source = {0, 0, field.spacing(), site.matrix};
  const Region* region = field.find_region(field.region_of(cell));
  if (region == nullptr) return source;
  if (!region->heights.empty()) {
    source.ground_version = region->heights.node(0, cell.within(field.layout.region_size)).version;
  }
  if (const Cell* own = region->find_cell(cell)) source.plant_version = own->run.version;
  return source;
}

void Land::want(const Site& site, Square cell) {
  if (site.field->find_region(site.field->region_of(cell)) == nullptr) return;
  const auto [entry, is_new] = patches_.try_emplace({site.entity, cell});
  Patch& patch = entry->second;
  patch.last_use = update_count_;
  if (!is_new) return;
  patch.source = source_of(site, cell);
  add_ground(site, cell, patch);
  add_plants(site, cell, patch);
}

void Land::cover(const Site& site, const Box& box) {
  constexpr double max_cells = 8;  // To each side of a body, however large or fast it is.
  FieldData& field = *site.field;
  const GroundPoint middle = on_ground(box.center());
  const GroundPoint half = glm::min(on_ground(box.size()) / 2.0, max_cells * field.cell_width());
  const Rectangle under = {middle - half, middle + half};
  // A plant may stand in another cell, or another region, than the one that it reaches into.
  for (const Square square : field.regions_in(
           Rectangle{under.min - field.region_width(), under.max + field.region_width()})) {
    RegionSlot& slot = field.regions.at(square);
    const Box held = field.box_of(square, slot.summary);
    if (held.empty() ||
        distance_to({on_ground(held.min), on_ground(held.max)}, middle) > glm::length(half)) {
      continue;
    }
    field.load({&square, 1});
    slot.is_pinned = true;
    if (slot.region->groups.empty()) continue;
    const DVec3 origin = field.origin_of(square);
    for_each_plant_near(slot.region->groups.back(), {box.min - origin, box.max - origin},
                        [&](const PackedPlant& plant) {
                          if (field.types[plant.type].given.collider) {
                            want(site, Square::holding(on_ground(origin + DVec3(plant.position)),
                                                       field.cell_width()));
                          }
                        });
  }
  for_each_square(under, field.cell_width(), [&](Square cell) { want(site, cell); });
}

bool Land::update(Scene& scene, std::span<const Box> reaches) {
  constexpr std::uint64_t updates_kept =
      240;  // So that a body on a border does not make them again and again.
  ++update_count_;
  sites_.clear();
  const SceneData& data = SceneData::of(scene);
  for (const std::uint32_t node : data.fields.owners()) {
    const Entity entity = data.entity_at(node);
    if (hidden_ == HiddenFields::are_skipped && !data.draws_node(node, all_layers)) continue;
    const DAffine matrix = compose(simulation_from_world_, scene.world_matrix(entity));
    if (is_collapsed(glm::dmat3(matrix))) continue;
    sites_.push_back({entity, &FieldData::of(*scene.field(entity)), matrix,
                      DAffine(glm::inverse(glm::dmat4(matrix)))});
  }
  std::erase_if(patches_, [&](const auto& entry) {
    return entry.second.last_use + updates_kept < update_count_;
  });
  const std::size_t changed = std::erase_if(patches_, [&](const auto& entry) {
    const auto site = std::ranges::find(sites_, entry.first.first, &Site::entity);
    return site == sites_.end() || source_of(*site, entry.first.second) != entry.second.source;
  });
  for (const Site& site : sites_) {
    for (const Box& reach : reaches) {
      const Box box = Volume::of(site.inverse, reach.center(), reach.size() / 2.0).box();
      if (is_finite(box.size())) cover(site, box);
    }
  }
  return changed > 0;
}

std::optional<Land::Footing> Land::footing_of(const DVec3& point) const {
  for (const Site& site : sites_) {
    const DVec3 local = transform_point(site.inverse, point);
    if (const std::optional<Heights::Sample> ground = site.field->ground_at(on_ground(local))) {
      return Footing{site.matrix[1] * (ground->height - local.y), glm::normalize(site.matrix[1])};
    }
  }
  return std::nullopt;
}

void smooth_ground_contacts(btDispatcher& dispatcher) {
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
    const btCollisionObject& ground = *manifold.getBody1();
    const std::vector<btVector3>& normals =
        static_cast<const Identity*>(ground.getUserPointer())->face_normals;
    for (int j = 0; j < manifold.getNumContacts(); ++j) {
      btManifoldPoint& point = manifold.getContactPoint(j);
      if (static_cast<std::size_t>(point.m_index1) >= normals.size()) continue;
      point.m_normalWorldOnB = normals[static_cast<std::size_t>(point.m_index1)];
      point.m_distance1 =
          (point.m_positionWorldOnA - point.m_positionWorldOnB).dot(point.m_normalWorldOnB);
      point.m_positionWorldOnB =
          point.m_positionWorldOnA - point.m_normalWorldOnB * point.m_distance1;
      point.m_localPointB = ground.getWorldTransform().invXform(point.m_positionWorldOnB);
    }
  }
}

}  // namespace spinney::physics
