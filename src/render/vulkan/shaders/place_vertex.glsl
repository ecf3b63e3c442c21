// From a vertex's arrays and its instance to the varyings.

#define VARYING out
#include "draw.glsl"

// A `Reference`.
layout(location = 6) in uvec4 address_object_and_id;
layout(location = 7) in uvec4 dissolve_turn_and_lean;

// So that coplanar surfaces tie, whichever pipelines draw them.
invariant gl_Position;

struct Vertex {
  vec3 position;
  vec3 normal;
  vec4 tangent;
  vec2 uv;
  vec2 second_uv;
  vec4 color;
};

struct Object {
  mat3 axes;
  vec3 origin;
  vec3 pivot;
  vec3 tint;
};

void nest(inout Object object, mat3 axes, vec3 origin) {
  object.origin += object.axes * (origin - object.pivot);
  object.axes *= axes;
  object.pivot = vec3(0);
}

mat3 axes_of(vec4 turn) {
  const vec3 twice = 2 * turn.xyz;
  const vec3 by_x = twice * turn.x, by_y = twice * turn.y, by_w = twice * turn.w;
  const float zz = twice.z * turn.z;
  return mat3(1 - by_y.y - zz, by_x.y + by_w.z, by_x.z - by_w.y,
              by_x.y - by_w.z, 1 - by_x.x - zz, by_y.z + by_w.x,
              by_x.z + by_w.y, by_y.z - by_w.x, 1 - by_x.x - by_y.y);
}

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Words { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Instance { InstanceData data; };

/// A `PackedPlant`, its lean, and then the turn of an `ImpostorCard`.
void nest_plant(inout Object object) {
  Words plant = Words(address_object_and_id.xy);
  const uvec4 first = plant.at[0], last = plant.at[2];
  const mat3 axes = axes_of(uintBitsToFloat(plant.at[1]));
  const vec3 scale = uintBitsToFloat(last.xyz);
  nest(object, mat3(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z), uintBitsToFloat(first.xyz));
  object.tint = vec3(first.w >> 16, last.w & 0xffff, last.w >> 16) / plant_color_one;

  const vec2 lean = uintBitsToFloat(dissolve_turn_and_lean.zw);
  object.axes[1] = object.axes * (vec3(lean.x, 1, lean.y) / sqrt(1 + dot(lean, lean)));

  const vec2 turn = unpackSnorm2x16(dissolve_turn_and_lean.y);
  const mat3 spin = mat3(turn.x, 0, -turn.y, 0, 1, 0, turn.y, 0, turn.x);
  const vec3 axis = vec3(draw.card_axis.x, 0, draw.card_axis.y);
  nest(object, spin, axis - spin * axis);
}

Object load_object() {
  const ObjectData data = Objects(draw.objects).at[address_object_and_id.z];
  const mat4x3 matrix = transpose(data.view_from_local);
  Object object = Object(mat3(matrix), matrix[3], data.pivot, data.tint);
  if (is_plant) {
    nest_plant(object);
  } else if (is_instance) {
    const InstanceData instance = Instance(address_object_and_id.xy).data;
    const mat4x3 own = transpose(instance.matrix);
    nest(object, mat3(own), own[3]);
    object.tint = instance.tint;
  }
  return object;
}

vec3 to_view(Object object, vec3 position) {
  precise const vec3 point = object.axes * (position - object.pivot) + object.origin;
  return point;
}

void write_varyings(Object object, Vertex vertex) {
  const float size = sum(abs(object.axes[0]) + abs(object.axes[1]) + abs(object.axes[2]));
  const mat3 axes = object.axes / max(size, 1e-37);
  const float scale = size * sqrt((dot(axes[0], axes[0]) + dot(axes[1], axes[1]) + dot(axes[2], axes[2])) / 3);
  position_and_scale = vec4(to_view(object, vertex.position), scale);
  // The cofactors turn normals as the inverse transpose does, but exist for a flattened object too.
  const mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  normal = has_normals ? cofactors * vertex.normal * draw.handedness : vec3(0);
  tangent = has_tangents ? vec4(axes * vertex.tangent.xyz, vertex.tangent.w) : vec4(0);
  if (is_terrain) tangent = vec4(vertex.normal, vertex.position.y);
  object_number = address_object_and_id.z;
  uvs.xy = has_uvs ? vertex.uv : vec2(0);
  uvs.zw = has_second_uvs ? vertex.second_uv : uvs.xy;
  color = has_colors ? vertex.color : vec4(1);
  tint = object.tint;
  id_and_dissolve = uvec2(address_object_and_id.w, dissolve_turn_and_lean.x);
  offset = object.axes * (vertex.position - draw.center);
  contact = position_and_scale.xyz;
  const vec3 n = receives_shadow ? unit(normal) : vec3(0);
  bulge_terms = vec4[](vec4(n * dot(n, offset), offset.x), vec4(n * n, offset.y), vec4(n * n.yzx, offset.z));
}
