#version 460

// Makes the next level of radiance, which follows the one of `job.size`, through a tent filter.

#include "job.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = (job.size + 1) / 2;
  if (any(greaterThanEqual(pixel, size))) return;
  const vec4 tent = vec4(0.125, 0.375, 0.375, 0.125);
  vec4 total = vec4(0);
  for (int i = 0; i < 16; ++i) {
    const ivec2 from = clamp(2 * pixel - 1 + ivec2(i % 4, i / 4), ivec2(0), job.size - 1);
    total += tent[i % 4] * tent[i / 4] * job.radiances.at[from.y * job.size.x + from.x];
  }
  job.radiances.at[job.size.x * job.size.y + pixel.y * size.x + pixel.x] = total;
}
