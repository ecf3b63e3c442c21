// What a step over a whole picture works on.

#include "pass.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) buffer Colors { vec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Distances { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer Pixels { uint at[]; };

layout(push_constant, std430) uniform Step { StepData work; };

uint kept_place(ivec2 pixel, int number) { return number * work.plane_length + pixel.y * work.row_length + pixel.x; }
