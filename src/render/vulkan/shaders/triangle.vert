#version 460

#include "place_vertex.glsl"

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec4 own_tangent;
layout(location = 3) in vec2 own_uv;
layout(location = 4) in vec2 own_second_uv;
layout(location = 5) in vec4 own_color;

void main() {
  const Object object = load_object();
  write_varyings(object, Vertex(own_position, own_normal, own_tangent, own_uv, own_second_uv, own_color));
  gl_Position = to_clip(to_view(object, own_position));
}
