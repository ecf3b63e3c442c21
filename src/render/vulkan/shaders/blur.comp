#version 460

// Makes the next level of radiance, which follows the one of `work.size`, through a tent filter.

#include "step.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = (work.size + 1) / 2;
  if (any(greaterThanEqual(pixel, size))) return;
  const vec4 tent = vec4(0.125, 0.375, 0.375, 0.125);
  vec4 total = vec4(0);
  for (int i = 0; i < 16; ++i) {
    const ivec2 from = clamp(2 * pixel - 1 + ivec2(i % 4, i / 4), ivec2(0), work.size - 1);
    total += tent[i % 4] * tent[i / 4] * Colors(work.radiances).at[from.y * work.size.x + from.x];
  }
  Colors(work.radiances).at[work.size.x * work.size.y + pixel.y * size.x + pixel.x] = total;
}
