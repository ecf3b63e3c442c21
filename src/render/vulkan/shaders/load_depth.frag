#version 460

// Brings back the depth that an earlier pass kept. Each instance does one sample.

#include "step.glsl"

layout(location = 0) flat in int instance;

void main() {
  const float away = Distances(work.kept_distances).at[kept_place(ivec2(gl_FragCoord.xy), instance)];
  const float depth = pass.depth.is_orthographic ? pass.depth.offset - away * pass.depth.scale
                                           : pass.depth.scale / max(away, 1e-30);
  // Back by more than rounding can have moved it, so that this pass wins a tie.
  gl_FragDepth = clamp(depth * (1 - 2e-6), pass.depth.clear, 1);
  gl_SampleMask[0] = 1 << instance;
}
