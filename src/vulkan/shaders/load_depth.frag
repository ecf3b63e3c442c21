#version 460

// Brings back the depth that an earlier pass kept. Each instance does one sample.

#extension GL_EXT_buffer_reference : require

#include "pass.glsl"

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Distances { float at[]; };

// The part of `Job` that it needs.
layout(push_constant, std430) uniform Job {
  layout(offset = 24) Distances kept_distances;
  layout(offset = 40) uint row_length;
  uint plane_length;
} job;

layout(location = 0) flat in int instance;

void main() {
  const uvec2 pixel = uvec2(gl_FragCoord.xy);
  const float away = job.kept_distances.at[instance * job.plane_length + pixel.y * job.row_length + pixel.x];
  const float depth = pass.is_orthographic ? pass.depth_offset - away * pass.depth_scale
                                           : pass.depth_scale / max(away, 1e-30);
  // Back by more than rounding can have moved it, so that this pass wins a tie.
  gl_FragDepth = clamp(depth * (1 - 2e-6), pass.clear_depth, 1);
  gl_SampleMask[0] = 1 << instance;
}
