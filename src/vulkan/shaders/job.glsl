// What a step over a whole picture works on: `Job` in shader_data.hpp.

#extension GL_EXT_buffer_reference : require

layout(buffer_reference, std430, buffer_reference_align = 16) buffer Colors { vec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Distances { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer Pixels { uint at[]; };

layout(push_constant, std430) uniform Job {
  Pixels pixels;
  Colors radiances;
  Colors kept_colors;
  Distances kept_distances;
  ivec2 size;
  uint row_length;
  uint plane_length;
  bool writes_radiance;
  bool loads_color;
  bool stores;
} job;

uint kept_place(ivec2 pixel, int number) { return number * job.plane_length + pixel.y * job.row_length + pixel.x; }
