#pragma once

#include <algorithm>

#include "core/affine.hpp"
#include "render/list/draw_list.hpp"

namespace spinney::vulkan {

/// A pass's frustum in the space of a placement.
class LocalFrustum {
 public:
  LocalFrustum(const Pass& pass, const DAffine& matrix) {
    const View& view = pass.view;
    // Two pixels more, and half of the widest line.
    constexpr double margin = 34;
    const glm::dvec2 low = (-margin - view.principal) / view.focal;
    const glm::dvec2 high =
        (glm::dvec2(pass.target.size.width, pass.target.size.height) + margin - view.principal) /
        view.focal;
    const glm::dvec4 w = view.is_orthographic ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(0, 0, -1, 0);
    const glm::dvec4 right(1, 0, 0, 0);
    const glm::dvec4 down(0, -1, 0, 0);
    planes_ = {right - low.x * w,
               high.x * w - right,
               down - low.y * w,
               high.y * w - down,
               glm::dvec4(0, 0, -1, -view.near),
               glm::dvec4(0, 0, 1, view.far)};
    const glm::dmat4 view_from_local(view.view_from_world * matrix);
    for (glm::dvec4& plane : planes_) plane = plane * view_from_local;
  }

  [[nodiscard]] bool may_hold(const DVec3& center, const DVec3& half_size) const {
    return std::ranges::none_of(planes_, [&](const glm::dvec4& plane) {
      return glm::dot(DVec3(plane), center) + plane.w +
                 glm::dot(glm::abs(DVec3(plane)), half_size) <
             0;
    });
  }

 private:
  std::array<glm::dvec4, 6> planes_{};
};

}  // namespace spinney::vulkan
