// A cascade reaches a power of two of metres from the eye, and its texel is a fixed share of that.
// So the texel at a point depends only on the point's distance, which turning does not change, and
// moving only slides the blend between two grids.

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "render/build/frustum.hpp"
#include "render/build/shadow_views.hpp"
#include "render/list/rules.hpp"

namespace spinney {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// With room for rounding, since a floor has no thickness.
Box box_around(std::span<const Volume> volumes, const glm::dmat3& axes) {
  Box box;
  for (const Volume& volume : volumes) box = joined(box, volume.turned(axes).box());
  const double room = 1e-6 * (glm::length(box.center()) + glm::length(box.size()));
  return {box.min - room, box.max + room};
}

/// The part of the receivers' box that the casters' sweeps through on its way from the light.
Box shadowed_region(const Box& casters, const Box& receivers, const DVec3& shine) {
  double way = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (shine[axis] > 0) {
      way = std::min(way, (receivers.max[axis] - casters.min[axis]) / shine[axis]);
    }
    if (shine[axis] < 0) {
      way = std::min(way, (receivers.min[axis] - casters.max[axis]) / shine[axis]);
    }
  }
  if (way < 0) return {};
  return overlap(joined(casters, {casters.min + shine * way, casters.max + shine * way}),
                 receivers);
}

/// Of a box or a frustum. Two whose numbers differ in one bit share an edge.
using Corners = std::array<DVec3, 8>;
using Planes = std::array<glm::dvec4, 6>;

Planes planes_of(const Box& box) {
  return {{{1, 0, 0, -box.min.x},
           {0, 1, 0, -box.min.y},
           {0, 0, 1, -box.min.z},
           {-1, 0, 0, box.max.x},
           {0, -1, 0, box.max.y},
           {0, 0, -1, box.max.z}}};
}

class CascadePlanner {
 public:
  CascadePlanner(const ShadowJob& job, std::vector<ShadowView>& views)
      : job_(job),
        views_(views),
        light_from_world_(glm::transpose(job.light.world_from_light)),
        region_(shadowed_region(box_around(job.casters, glm::dmat3(1)),
                                box_around(job.receivers, glm::dmat3(1)),
                                -job.light.world_from_light[2])),
        casters_(box_around(job.casters, light_from_world_)),
        receivers_(box_around(job.receivers, light_from_world_)) {}

  void plan() {
    if (region_.empty()) return;
    const ShadowMaps& settings = job_.light.light->shadow;
    const double limit = settings.distance ? settings.distance->in_meters() : infinity;
    const glm::dvec2 spans =
        glm::dvec2(job_.picture.width, job_.picture.height) / job_.camera.focal;
    const double view_width = std::max(spans.x, spans.y);
    if (job_.camera.is_orthographic) {
      add(0, limit, view_width / job_.map_size, {DVec3(-infinity), DVec3(infinity)});
      return;
    }

    const double nearest = glm::length(glm::clamp(DVec3(0), region_.min, region_.max));
    const double farthest = glm::length(glm::max(-region_.min, region_.max));
    if (nearest >= limit || farthest == 0) return;
    double reach = std::exp2(std::ceil(std::log2(std::min(farthest / cascade_blend_start, limit))));
    // This goes by all casters, seen or not, so that turning the camera cannot change it.
    const double scene_reach = glm::length(glm::max(-casters_.min, casters_.max));
    const double first =
        std::clamp(settings.first_cascade.in_meters(), scene_reach * 0x1p-24, scene_reach / 16);
    for (;; reach /= 2) {
      const bool is_last = reach <= first || reach / 2 <= std::max(nearest, job_.camera.near);
      // However wide the view, a cascade is no wider than its sphere.
      add(is_last ? 0 : reach / 2, std::min(reach, limit),
          reach * std::min(view_width, 2.0) / job_.map_size, {DVec3(-reach), DVec3(reach)});
      if (is_last) return;
    }
  }

 private:
  /// In the light's axes, around what the camera sees of the region between two distances.
  [[nodiscard]] Box slice_between(double from, double to) const {
    const View& camera = job_.camera;
    const glm::dvec2 picture(job_.picture.width, job_.picture.height);
    const glm::dvec2 widest =
        glm::max(glm::abs(camera.principal), glm::abs(picture - camera.principal)) / camera.focal;
    const double min_depth =
        camera.is_orthographic ? camera.near : from / glm::length(DVec3(widest, 1));
    const double max_depth = std::min(to, camera.far);
    if (min_depth > max_depth) return {};

    Corners slice;
    Corners region;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
      const double depth = is_high.z ? max_depth : min_depth;
      const glm::dvec2 across = (picture * glm::dvec2(is_high) - camera.principal) / camera.focal *
                                (camera.is_orthographic ? 1 : depth);
      slice[static_cast<std::size_t>(corner)] =
          DVec3(across.x, -across.y, -depth) * camera.view_from_world;
      region[static_cast<std::size_t>(corner)] = glm::mix(region_.min, region_.max, is_high);
    }
    // Every corner of what two convex bodies share lies on an edge of one of them.
    View sliced = camera;
    sliced.near = min_depth;
    sliced.far = max_depth;
    Box shared;
    include_edges(slice, planes_of(region_), shared);
    include_edges(region, Frustum(sliced, job_.picture, DVec3(0)).planes(), shared);
    return shared;
  }

  /// Widens a box in the light's axes to what the planes leave of a body's twelve edges.
  void include_edges(const Corners& corners, const Planes& planes, Box& box) const {
    for (std::size_t start = 0; start < corners.size(); ++start) {
      for (const std::size_t end : {start | 1, start | 2, start | 4}) {
        double first = 0;
        double last = end == start ? -1 : 1;
        for (const glm::dvec4& plane : planes) {
          const double at_start = glm::dot(plane, glm::dvec4(corners[start], 1));
          const double at_end = glm::dot(plane, glm::dvec4(corners[end], 1));
          if (at_start < 0) {
            first = std::max(first, at_end < 0 ? 2 : at_start / (at_start - at_end));
          }
          if (at_start >= 0 && at_end < 0) last = std::min(last, at_start / (at_start - at_end));
        }
        if (first > last) continue;
        for (const double share : {first, last}) {
          box.include(light_from_world_ * glm::mix(corners[start], corners[end], share));
        }
      }
    }
  }

  void add(double from, double to, double texel, const Box& sphere) {
    Box behind_casters = casters_;
    behind_casters.min.z = -infinity;
    const Box slice = overlap(overlap(slice_between(from * cascade_blend_start, to), sphere),
                              overlap(receivers_, behind_casters));
    if (slice.empty()) return;

    const DVec3 eye = light_from_world_ * job_.camera.eye;
    const Box in_world_grid = {slice.min + eye, slice.max + eye};
    // Only a very narrow view makes slices so long that their maps must be coarser.
    const auto fits = [&](const TexelWindow& window) {
      return window.size.x * window.size.y <= 8 * job_.map_size * job_.map_size &&
             std::max(window.size.x, window.size.y) <= limits::picture_side;
    };
    while (std::isnormal(texel) && !fits({in_world_grid, texel})) texel *= 2;
    if (!std::isnormal(texel)) return;
    const TexelWindow window(in_world_grid, texel);

    // The eye stands in the slice, where depth then has the most digits.
    const double z = slice.center().z;
    const double room = texel + 1e-5 * (casters_.max.z - slice.min.z);
    views_.push_back({.view = {.eye = DVec3(window.left * texel, window.top * texel, eye.z + z) *
                                      light_from_world_,
                               .view_from_world = light_from_world_,
                               .is_orthographic = true,
                               .focal = glm::dvec2(1 / texel),
                               .near = z - casters_.max.z - room,
                               .far = z - slice.min.z + room},
                      .size = window.whole_size(),
                      .from = from,
                      .to = to});
  }

  const ShadowJob& job_;
  std::vector<ShadowView>& views_;
  glm::dmat3 light_from_world_;
  Box region_;
  Box casters_;  ///< In the light's axes.
  Box receivers_;
};

}  // namespace

void plan_cascades(const ShadowJob& job, std::vector<ShadowView>& views) {
  CascadePlanner(job, views).plan();
}

}  // namespace spinney
