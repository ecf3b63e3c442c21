#include <algorithm>
#include <cmath>

#include "engine/snapshot_data.hpp"

namespace spinney {
namespace {

template <class Value>
std::vector<Value> copy_of(std::span<const Value> values) {
  return {values.begin(), values.end()};
}

/// By how much a surface's range changes from one pixel to the next, given the ranges before, at
/// and after a pixel. A jump to another surface must not count, so the smaller change does.
double slope_at(double before, double own, double after, double pixel_width) {
  constexpr double steepest_at_outline = 8;
  if (before != 0 && after != 0) {
    if ((own - before) * (after - own) <= 0) return 0;
    return std::min(std::abs(own - before), std::abs(after - own));
  }
  const double other = before + after;
  return other == 0 ? 0 : std::min(std::abs(other - own), steepest_at_outline * pixel_width);
}

}  // namespace

Snapshot SnapshotData::take(const SceneData& scene, const Assets& assets, Layers layers,
                            const CameraModel& camera, Raster<float> ranges) {
  auto data = std::make_shared<SnapshotData>(SnapshotData{scene.serial, camera, std::move(ranges)});
  PartFinder finder(HiddenInstances::count);
  const auto add_mesh = [&](std::uint32_t mesh) {
    finder.for_each_part(scene, assets, mesh, [&](const MeshPart& part) {
      if (data->meshes.contains(scene.mesh_at(mesh))) return;
      const MeshPose pose = MeshPose::of(part);
      StoredPose& stored = data->meshes[scene.mesh_at(mesh)] = {std::nullopt,
                                                                pose.matrix,
                                                                copy_of(pose.pose.weights),
                                                                copy_of(pose.pose.joints),
                                                                copy_of(pose.instances),
                                                                copy_of(pose.instance_weights)};
      if (scene.batch_of(mesh) == nullptr) {
        stored.geometry = assets.geometries.get(scene.meshes[mesh].geometry);
      }
    });
  };
  scene.for_each_drawn_mesh(layers, {}, add_mesh, SceneData::Levels::all);
  for (const std::span<const std::uint32_t> nodes :
       {scene.fields.owners(), scene.effects.owners()}) {
    for (const std::uint32_t node : nodes) {
      data->nodes[scene.entity_at(node)] = scene.hierarchy.world_matrix(node);
    }
  }
  scene.for_each_drawn_field(layers, {}, [&](std::uint32_t node, const Field& field) {
    data->winds[scene.entity_at(node)] = {field.wind(), field.time()};
  });
  return Snapshot(std::move(data));
}

std::optional<MeshPose> SnapshotData::pose_of(MeshId mesh, std::uint32_t instance,
                                              const MeshPose& now) const {
  const auto found = meshes.find(mesh);
  if (found == meshes.end()) return std::nullopt;
  const StoredPose& stored = found->second;
  if (!now.instances.empty() && instance >= stored.instances.size()) return std::nullopt;
  // Vertices can be followed into another geometry if that has as many triangles.
  const CookedGeometry* own = stored.geometry ? &CookedGeometry::of(*stored.geometry) : nullptr;
  if (own == nullptr || own->topology != now.geometry->topology ||
      own->indices.size() != now.geometry->indices.size()) {
    return MeshPose{now.geometry, stored.matrix, now.pose, stored.instances, now.instance_weights};
  }
  return MeshPose{own,
                  stored.matrix,
                  {stored.weights, stored.joints},
                  stored.instances,
                  stored.instance_weights};
}

bool SnapshotData::shows(const DVec3& point, const glm::dvec2& pixel) const {
  if (!camera.holds(pixel)) return false;
  const auto range_at = [&](const glm::ivec2& place) {
    const bool is_inside = std::min(place.x, place.y) >= 0 && place.x < ranges.size.width &&
                           place.y < ranges.size.height;
    return is_inside ? double{ranges.at(place.x, place.y)} : 0;
  };
  const double range = camera.range_of(point);
  const double pixel_width = camera.pixel_width_at(range);
  // How far the surface at a pixel's centre is before the point, in what its slope could explain.
  const auto lead_at = [&](const glm::ivec2& place) {
    const double own = range_at(place);
    if (own == 0) return -std::numeric_limits<double>::infinity();
    double slack = pixel_width;
    for (const glm::ivec2 axis : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
      slack += slope_at(range_at(place - axis), own, range_at(place + axis), pixel_width) *
               std::abs(glm::dot(pixel - glm::dvec2(place), glm::dvec2(axis)));
    }
    return (range - own) / (1.5 * slack + 1e-5 * std::abs(range));
  };
  const double lead = lead_at(glm::round(pixel));
  if (lead >= -1) return lead <= 1;
  // The point is at its own outline. If nothing around is as near, it was not drawn at all.
  const glm::ivec2 corner = glm::floor(pixel);
  return std::ranges::any_of(std::array<glm::ivec2, 4>{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}},
                             [&](const glm::ivec2& step) { return lead_at(corner + step) >= -1; });
}

}  // namespace spinney
