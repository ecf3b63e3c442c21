#include "spinney/engine/keypoints.hpp"

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "engine/camera_model.hpp"
#include "spinney/scene/raycast.hpp"

namespace spinney {
namespace {

ProjectedKeypoint project_keypoint(const Scene& scene, const Assets& assets,
                                   const CameraModel& camera, Layers layers,
                                   const Keypoint& keypoint) {
  // A point on a surface is not hidden by that, even if it was given in floats.
  constexpr double rounding = 1e-4;
  const double radius = keypoint.radius.in_meters();
  if (!is_finite(keypoint.position) || !(radius >= 0)) {
    fail("its position must be finite, and its radius not negative");
  }
  const DVec3 position = keypoint.node
                             ? transform_point(scene.world_matrix(keypoint.node), keypoint.position)
                             : keypoint.position;
  const DVec3 from_eye = position - camera.eye();
  ProjectedKeypoint projected = {camera.project(from_eye), meters(camera.depth_of(from_eye)),
                                 Visibility::outside, position};
  if (!projected.pixel || !camera.holds(*projected.pixel) || !camera.is_between_planes(from_eye)) {
    return projected;
  }
  const Ray ray = camera.ray_toward(from_eye);
  const double near = camera.near_along(ray);
  const double far = glm::distance(ray.origin, from_eye) * (1 - rounding) - radius;
  const bool is_hidden =
      far > near &&
      hits_anything(
          scene, assets, {camera.eye() + ray.origin + near * ray.direction, ray.direction},
          {.far = meters(far - near), .layers = layers, .threshold = {}, .min_alpha = 0.5f});
  projected.visibility = is_hidden ? Visibility::hidden : Visibility::visible;
  return projected;
}

}  // namespace

std::vector<ProjectedKeypoint> project_keypoints(const Scene& scene, const Assets& assets,
                                                 const RenderOptions& options,
                                                 std::span<const Keypoint> keypoints) {
  const CameraModel camera(viewpoint_of(scene, assets, options), options.size);
  std::vector<ProjectedKeypoint> projected;
  projected.reserve(keypoints.size());
  for (const Keypoint& keypoint : keypoints) {
    projected.push_back(with_place(
        fmt::format("project_keypoints: keypoint {}", projected.size()),
        [&] { return project_keypoint(scene, assets, camera, options.layers, keypoint); }));
  }
  return projected;
}

}  // namespace spinney
