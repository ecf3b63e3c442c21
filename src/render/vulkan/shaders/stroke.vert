#version 460

// Makes two triangles of each point, line or edge, since wide lines are an optional feature and
// differ from one device to the next. A line is widened along its minor axis.

#include "place_vertex.glsl"

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Floats { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Indices { uint at[]; };

vec4 load(bool is_there, int array, uint vertex) {
  const uint width = vertex_widths[array];
  vec4 value = vec4(0);
  for (uint i = 0; i < width && is_there; ++i) value[i] = Floats(draw.arrays[array]).at[width * vertex + i];
  return value;
}

Vertex load_vertex(uint vertex) {
  return Vertex(load(true, 0, vertex).xyz, load(has_normals, 1, vertex).xyz,
                load(has_tangents, 2, vertex), load(has_uvs, 3, vertex).xy,
                load(has_second_uvs, 4, vertex).xy, load(has_colors, 5, vertex));
}

Vertex between(Vertex from, Vertex to, float share) {
  return Vertex(mix(from.position, to.position, share), mix(from.normal, to.normal, share),
                mix(from.tangent, to.tangent, share), mix(from.uv, to.uv, share),
                mix(from.second_uv, to.second_uv, share), mix(from.color, to.color, share));
}

void main() {
  const uint stroke = gl_VertexIndex / 6, corner = gl_VertexIndex % 6;
  const bool is_at_end = (0x34u >> corner & 1) != 0;
  const float side = (0x16u >> corner & 1) != 0 ? 1 : -1;
  const uint from = draw.corners == 2 ? 2 * stroke : stroke;
  const uint to = from - from % draw.corners + (from + 1) % draw.corners;

  Indices indices = Indices(draw.indices);
  const Object object = load_object();
  Vertex own = load_vertex(indices.at[is_at_end ? to : from]);
  const Vertex other = load_vertex(indices.at[is_at_end ? from : to]);
  vec4 here = to_clip(to_view(object, own.position));
  const vec4 there = to_clip(to_view(object, other.position));
  if (here.w < 0 && there.w > 0) {
    // Behind the eye the two sides would change places, and twist the band.
    const float share = here.w / (here.w - there.w);
    own = between(own, other, share);
    here = mix(here, there, share);
  }
  write_varyings(object, own);

  precise const vec2 way = abs(there.xy * here.w - here.xy * there.w) * pass.size;
  vec2 reach = way.y > way.x ? vec2(side, 0) : vec2(0, side);
  if (draw.corners == 1) reach = vec2(is_at_end ? 1 : -1, side);
  gl_Position = here + vec4(reach * draw.stroke_radius * 2 / pass.size * here.w, 0, 0);
}
