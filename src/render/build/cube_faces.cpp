// A point light's maps are the faces of a cube. So are a rectangle's, from its centre, and a spot
// light's, whose cone mostly needs only one. Their texel is fitted to the casters, so a small thing
// far from its light has a sharp shadow.

#include <algorithm>
#include <array>
#include <cmath>

#include "render/build/shadow_views.hpp"

namespace spinney {
namespace {

/// The first looks down the light's own -z, and the last the opposite way.
std::array<glm::dmat3, 6> faces_from_world(const glm::dmat3& world_from_light) {
  const DVec3& x = world_from_light[0];
  const DVec3& y = world_from_light[1];
  const DVec3& z = world_from_light[2];
  const auto face = [](const DVec3& up, const DVec3& back) {
    return glm::transpose(glm::dmat3(glm::cross(up, back), up, back));
  };
  return {face(y, z), face(y, x), face(y, -x), face(z, y), face(z, -y), face(y, -z)};
}

/// What of a face the light shines through. Here x and y are slopes, and z is distance ahead.
Box opening_of(const Light& light, std::size_t face) {
  double slope = 1;
  if (light.type == LightType::spot) {
    if (face == 5 || (face > 0 && light.outer_cone <= 45_deg)) return {};
    slope = std::min(std::tan(light.outer_cone.in_radians()), 1.0);
  }
  const bool is_rectangle = light.type == LightType::rectangle;
  if (is_rectangle && face == 5) return {};
  const double range = light.range && !is_rectangle ? light.range->in_meters()
                                                    : std::numeric_limits<double>::infinity();
  return {{-slope, -slope, 0}, {slope, slope, range}};
}

/// Around what lies in the opening, in its terms.
Box seen_through(const Box& opening, const glm::dmat3& face_from_world, const DVec3& position,
                 std::span<const Volume> volumes) {
  Box all;
  for (Volume volume : volumes) {
    volume.center -= position;
    const Box box = volume.turned(face_from_world).box();
    const double far = -box.min.z;
    if (far <= 0) continue;
    const double near = std::max(-box.max.z, 1e-9 * far);
    const Box slopes = {{glm::min(glm::dvec2(box.min) / near, glm::dvec2(box.min) / far), near},
                        {glm::max(glm::dvec2(box.max) / near, glm::dvec2(box.max) / far), far}};
    all = joined(all, overlap(slopes, opening));
  }
  return all;
}

}  // namespace

void plan_cube_faces(const ShadowJob& job, std::vector<ShadowView>& views) {
  const Light& light = *job.light.light;
  const std::array<glm::dmat3, 6> faces = faces_from_world(job.light.world_from_light);
  std::array<Box, 6> casters;
  double widest = 0;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Box opening = opening_of(light, i);
    if (!opening.empty()) {
      casters[i] = seen_through(opening, faces[i], job.light.position, job.casters);
    }
    if (!casters[i].empty()) widest = std::max({widest, casters[i].size().x, casters[i].size().y});
  }
  // Floats cannot place anything finer. Steps of a quarter octave keep the grid still while casters
  // move a little.
  constexpr double finest = 0x1p-17;
  const double texel =
      std::exp2(std::ceil(4 * std::log2(std::max(widest / job.map_size, finest)) - 1e-6) / 4);

  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (casters[i].empty()) continue;
    Box behind_casters = casters[i];
    behind_casters.max.z = opening_of(light, i).max.z;
    behind_casters.min.z *= 1 - 1e-6;
    const Box shadowed = seen_through(behind_casters, faces[i], job.light.position, job.receivers);
    const double far = 1.001 * std::min(casters[i].max.z, shadowed.max.z);
    const double near = std::max(light.shadow.near.in_meters(), 1e-9 * far);
    if (shadowed.empty() || near >= far) continue;
    const TexelWindow window(shadowed, texel);
    views.push_back({.view = {.eye = job.camera.eye + job.light.position,
                              .view_from_world = faces[i],
                              .focal = glm::dvec2(1 / texel),
                              .principal = {-window.left, window.top},
                              .near = near,
                              .far = far},
                     .size = window.whole_size()});
  }
}

}  // namespace spinney
