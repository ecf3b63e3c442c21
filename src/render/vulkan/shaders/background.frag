#version 460

#include "pass.glsl"

layout(set = 0, binding = 6) uniform sampler2D panorama;

layout(location = 0) flat in int instance;
layout(location = 0) out vec4 radiance;
layout(location = 1) out vec4 fog_share;

void main() {
  const vec2 sight = (gl_FragCoord.xy - pass.principal) / pass.focal;
  const vec3 ray = mat3(pass.environment_from_view) * (pass.depth.is_orthographic ? vec3(0, 0, -1) : vec3(sight.x, -sight.y, -1));
  const float longitude = ray.xz == vec2(0) ? 0 : atan(ray.z, ray.x);
  const vec2 place = vec2(longitude / (2 * pi_f) + 0.5, atan(length(ray.xz), ray.y) / pi_f);
  radiance = vec4(min(textureLod(panorama, place, 0).rgb * pass.environment_scale * pass.exposure, 60000), 1);
  fog_share = vec4(0);
}
