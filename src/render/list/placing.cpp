#include "render/list/placing.hpp"

#include "core/affine.hpp"

namespace spinney {
namespace {

/// The eye in the matrix's own space, unless a nearly singular matrix would make that worse than
/// none.
Vec3 choose_pivot(const DAffine& view_from_local) {
  const glm::dmat3 linear(view_from_local);
  const Vec3 pivot = glm::inverse(linear) * -view_from_local[3];
  if (!is_finite(pivot)) return Vec3(0);
  double magnitude = 0;
  for (int axis = 0; axis < 3; ++axis) {
    magnitude += glm::length(linear[axis]) * std::abs(pivot[axis]);
  }
  return magnitude <= 8 * glm::length(view_from_local[3]) ? pivot : Vec3(0);
}

}  // namespace

Rows rows_of(const DAffine& matrix) {
  const glm::mat3x4 rows = glm::transpose(matrix);
  return {rows[0], rows[1], rows[2]};
}

Placed place_in_view(const DAffine& matrix, const View& view) {
  DAffine view_from_local = view.view_from_world * matrix;
  const Vec3 pivot = choose_pivot(view_from_local);
  view_from_local[3] = transform_point(view_from_local, pivot);
  return {rows_of(view_from_local), pivot};
}

Rows rows_between(const View& from, const View& to) {
  const glm::dmat3 axes = to.view_from_world * glm::transpose(from.view_from_world);
  return rows_of({axes[0], axes[1], axes[2], to.view_from_world * (from.eye - to.eye)});
}

}  // namespace spinney
