#pragma once

#include <array>

#include "render/list/view.hpp"

// The step from a list's doubles to a renderer's floats.

namespace spinney {

/// An affine matrix, as three rows.
using Rows = std::array<Vec4, 3>;

[[nodiscard]] Rows rows_of(const DAffine& matrix);

/// The matrix applies after `pivot`, a point near the eye, has been subtracted. That keeps vertices
/// and instances at map coordinates from losing their digits in the multiplication.
struct Placed {
  Rows view_from_local;
  Vec3 pivot;
};

/// `matrix` is relative to the view's eye.
[[nodiscard]] Placed place_in_view(const DAffine& matrix, const View& view);

/// From one view's space to another's.
[[nodiscard]] Rows rows_between(const View& from, const View& to);

}  // namespace spinney
