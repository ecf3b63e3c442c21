#include "engine/label_writer.hpp"

#include <algorithm>

#include "scene/rays/ray_primitives.hpp"

namespace spinney {
namespace {

glm::dmat3 corners_of(const MeshPose& mesh, std::uint32_t instance, std::uint32_t primitive,
                      const DVec3& eye) {
  DAffine matrix = mesh.matrix_of(instance);
  matrix[3] -= eye;
  const auto corner = [&](std::size_t which) {
    return transform_point(matrix, posed_position(*mesh.geometry, mesh.pose_of(instance),
                                                  mesh.geometry->vertex_at(primitive, which)));
  };
  return {corner(0), corner(1), corner(2)};
}

/// Of the point on a triangle's edges that the ray passes closest to.
DVec3 weights_nearest_to(const Ray& ray, const glm::dmat3& corners) {
  const auto beside_ray = [&](int corner) {
    return glm::cross(corners[corner] - ray.origin, ray.direction);
  };
  DVec3 nearest(1, 0, 0);
  double least = INFINITY;
  for (int from = 0; from < 3; ++from) {
    const int to = (from + 1) % 3;
    const DVec3 start = beside_ray(from);
    const DVec3 edge = beside_ray(to) - start;
    const double share = std::clamp(-glm::dot(start, edge) / glm::dot(edge, edge), 0.0, 1.0);
    const double distance = glm::length(start + edge * share);
    if (!(distance < least)) continue;
    least = distance;
    nearest = DVec3(0);
    nearest[from] = 1 - share;
    nearest[to] = share;
  }
  return nearest;
}

template <class Value>
void write_to(std::span<Value> buffer, std::size_t pixel,
              const std::type_identity_t<Value>& value) {
  if (!buffer.empty()) buffer[pixel] = value;
}

}  // namespace

DVec3 LabelWriter::write(std::size_t pixel, const Ray& ray, const Sample& sample) {
  const RenderBuffers& buffers = job_.buffers;
  const bool is_empty = sample.number == 0;
  if (!is_empty && sample.number != number_) select(sample.number);
  write_to(buffers.ids, pixel, is_empty ? 0 : id_);
  write_to(buffers.labels, pixel, is_empty ? 0 : source_->identity.label);
  if (!job_.finds_points) return DVec3(0);
  write_to(buffers.flow, pixel, Vec2(0));
  write_to(buffers.occlusion, pixel, 0);
  if (is_empty) {
    write_to(buffers.barycentrics, pixel, Vec3(0));
    write_to(buffers.coordinates, pixel, Vec3(0));
    return DVec3(0);
  }
  if (source_->mesh && sample.triangle != triangle_) load_triangle(sample.triangle);
  const Hit hit = meet(ray, sample.distance);
  write_to(buffers.barycentrics, pixel, hit.weights);
  write_to(buffers.coordinates, pixel, transform_point(object_from_eye_, hit.on_surface));
  if (job_.flow_to != nullptr) write_flow(pixel, hit);
  return hit.on_ray;
}

void LabelWriter::select(std::uint32_t number) {
  number_ = number;
  triangle_ = 0;
  source_ = &job_.sources.find(number);
  instance_ = number - source_->first_number;
  id_ = source_->identity.id_of(instance_);
  if (!job_.buffers.coordinates.empty()) {
    object_from_eye_ = pseudo_inverse(
        frame_of_object(job_.scene, job_.plants, *source_, number, job_.camera.eye()));
  }
  if (job_.flow_to != nullptr) select_other_place();
}

// What was not there at the other moment is taken to stand still.
void LabelWriter::select_other_place() {
  const SnapshotData& other = *job_.flow_to;
  other_pose_ =
      source_->mesh ? other.pose_of(source_->mesh, instance_, source_->pose) : std::nullopt;
  const auto node = other.nodes.find(job_.scene.entity_at(source_->node));
  const bool moves_with_node = !source_->mesh && node != other.nodes.end();
  was_there_ = other_pose_ || moves_with_node;
  DAffine now = moves_with_node ? job_.scene.hierarchy.world_matrix(source_->node) : DAffine(1);
  DAffine then = moves_with_node ? node->second : now;
  now[3] -= job_.camera.eye();
  then[3] -= other.camera.eye();
  if (!other_pose_) other_from_now_ = compose(then, pseudo_inverse(now));

  const auto air = other.winds.find(job_.scene.entity_at(source_->node));
  if (source_->mesh || air == other.winds.end()) return;
  if (const std::optional<PlantLister::FoundPlant> plant = job_.plants.find(number_)) {
    const DAffine bent_now = plant->matrix();
    const DAffine bent_then = plant->matrix_in(air->second.first, air->second.second);
    if (bent_then == bent_now) return;
    other_from_now_ = compose(other_from_now_, compose(bent_then, pseudo_inverse(bent_now)));
  }
}

void LabelWriter::load_triangle(std::uint32_t triangle) {
  triangle_ = triangle;
  corners_ = corners_of(source_->pose, instance_, triangle - 1, job_.camera.eye());
  if (other_pose_) {
    other_corners_ = corners_of(*other_pose_, instance_, triangle - 1, job_.flow_to->camera.eye());
  }
}

LabelWriter::Hit LabelWriter::meet(const Ray& ray, double distance) const {
  const DVec3 sampled = ray.origin + ray.direction * distance;
  if (!source_->mesh) return {DVec3(0), sampled, sampled};
  const DVec3 start = corners_[0] - ray.origin;
  const DVec3 first = corners_[1] - corners_[0];
  const DVec3 second = corners_[2] - corners_[0];
  if (source_->pose.geometry->topology != Topology::triangles) {
    const DVec3 weights =
        intersect_line(glm::normalize(ray.direction), start, start + first, View().far)
            .value_or(Intersection{0, {1, 0, 0}})
            .weights;
    return {weights, sampled, corners_ * weights};
  }
  const DVec3 across = glm::cross(ray.direction, start);
  const glm::dvec2 along = glm::dvec2(-glm::dot(across, second), glm::dot(across, first)) /
                           glm::dot(ray.direction, glm::cross(first, second));
  DVec3 weights(1 - along.x - along.y, along);
  if (!is_finite(weights)) weights = DVec3(1 / 3.0);
  // Snapping, a lens's resampling and a wireframe's width each let the ray pass beside the
  // triangle. Close by, its plane is still the best guess at the surface.
  const double least = std::min({weights.x, weights.y, weights.z});
  const bool is_close = least > -1 && is_finite(along);
  const DVec3 on_plane = corners_ * weights;
  if (least >= 0) return {weights, is_close ? on_plane : sampled, on_plane};
  weights = weights_nearest_to(ray, corners_);
  return {weights, is_close ? on_plane : sampled, corners_ * weights};
}

// Both ends are projected, so that what has not moved has no flow at all.
void LabelWriter::write_flow(std::size_t pixel, const Hit& hit) const {
  const SnapshotData& other = *job_.flow_to;
  const DVec3 point =
      other_pose_ ? other_corners_ * hit.weights : transform_point(other_from_now_, hit.on_surface);
  const std::optional<glm::dvec2> from = job_.camera.project(hit.on_surface);
  const std::optional<glm::dvec2> to = other.camera.project(point);
  if (from && to) write_to(job_.buffers.flow, pixel, other.camera.step_between(*from, *to));
  if (!job_.buffers.occlusion.empty() && !(was_there_ && to && other.shows(point, *to))) {
    job_.buffers.occlusion[pixel] = 255;
  }
}

}  // namespace spinney
