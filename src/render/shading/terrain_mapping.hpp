// How a terrain's pictures are laid on it, in the part of C++ that is also GLSL. They are projected
// along each of the field's axes (triplanar mapping). Normal maps are summed as slopes, so that any
// number of layers and projections mix: Mikkelsen, "Surface Gradient-Based Bump Mapping Framework",
// 2020.

#ifdef __cplusplus
#pragma once

#include "render/shading/material_model.hpp"

namespace spinney::glsl {
#endif

/// An axis counts where the normal has more than this along it. So ground under 33° needs only the
/// picture from above. It is under 1 / √3, so some axis always counts.
inline constexpr float least_projected = 0.55f;
/// Of the square of a mapped normal's z, which bounds its slope.
inline constexpr float least_upright = 0.04f;

/// For x, y and z. They sum to 1.
inline vec3 projection_weights(vec3 normal) {
  const vec3 over = max(abs(normal) - least_projected, vec3(0));
  return over * over / max(dot(over, over), 1e-12f);
}

/// The way that a picture's rows run. From outside, no picture is mirrored.
inline vec3 picture_right(int axis, vec3 normal) {
  if (axis == 0) return vec3(0, 0, normal.x < 0 ? 1 : -1);
  return vec3(axis == 2 && normal.z < 0 ? -1 : 1, 0, 0);
}

inline vec3 picture_down(int axis) { return axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0); }

/// What a texel of a layer's finish adds to the normal.
inline vec3 tilt_of(vec3 finish, vec3 right, vec3 down) {
  const float x = 2 * finish.x - 1;
  const float y = 2 * finish.y - 1;
  return (right * x - down * y) / sqrt(max(1 - x * x - y * y, least_upright));
}

/// The result is not unit.
inline vec3 tilted_ground(vec3 normal, vec3 tilt) {
  return normal + tilt - normal * dot(normal, tilt);
}

#ifdef __cplusplus
}  // namespace spinney::glsl
#endif
