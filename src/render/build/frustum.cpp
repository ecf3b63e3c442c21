#include "render/build/frustum.hpp"

namespace spinney {

Frustum::Frustum(const View& view, Size size, const DVec3& eye) : eye_(eye) {
  const glm::dmat3 axes = glm::transpose(view.view_from_world);
  const glm::dvec4 ahead(-axes[2], 0);
  const glm::dvec4 one(0, 0, 0, 1);
  // These give a point's column and row, times w.
  per_pixel_ = view.is_orthographic ? one : ahead;
  const glm::dvec4 column = glm::dvec4(axes[0] * view.focal.x, 0) + per_pixel_ * view.principal.x;
  const glm::dvec4 row = glm::dvec4(axes[1] * -view.focal.y, 0) + per_pixel_ * view.principal.y;
  planes_ = {column,
             per_pixel_ * static_cast<double>(size.width) - column,
             row,
             per_pixel_ * static_cast<double>(size.height) - row,
             ahead - one * view.near,
             glm::dvec4(axes[2], view.far)};
}

bool Frustum::may_hold(const Volume& volume, double margin) const {
  constexpr double rounding = 1e-5;  // Renderers work in floats.
  const glm::dvec4 center(volume.center - eye_, 1);
  for (std::size_t i = 0; i < planes_.size(); ++i) {
    const glm::dvec4 plane = i < 4 ? planes_[i] + per_pixel_ * (margin + 1) : planes_[i];
    const double most = glm::dot(plane, center) + volume.extent(DVec3(plane)) * (1 + rounding);
    if (most < -rounding * glm::dot(glm::abs(plane), glm::abs(center))) return false;
  }
  return true;
}

}  // namespace spinney
