// What is the same for a whole pass.

#include "prelude.glsl"

layout(set = 0, binding = 0, std140) uniform Pass { PassData pass; };

/// As `View` describes it, with depth reversed.
vec4 to_clip(vec3 point) {
  const float w = pass.depth.is_orthographic ? 1 : -point.z;
  const vec2 pixel = pass.focal * vec2(point.x, -point.y) + (pass.principal - pass.size / 2) * w;
  const float z = pass.depth.is_orthographic ? point.z * pass.depth.scale + pass.depth.offset : pass.depth.scale;
  return vec4(pixel * (2 / pass.size), z, w);
}
