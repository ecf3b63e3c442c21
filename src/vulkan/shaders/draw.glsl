// What is the same for one draw, and what its vertices hand to its fragments.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#include "pass.glsl"

// The bits of `Feature`, in order.
layout(constant_id = 0) const uint features = 0;
const bool has_normals = (features & 1u << 0) != 0;
const bool has_tangents = (features & 1u << 1) != 0;
const bool has_uvs = (features & 1u << 2) != 0;
const bool has_second_uvs = (features & 1u << 3) != 0;
const bool has_colors = (features & 1u << 4) != 0;
const bool is_instance = (features & 1u << 5) != 0;
const bool is_plant = (features & 1u << 6) != 0;
const bool is_stroke = (features & 1u << 7) != 0;
const bool is_masked = (features & 1u << 8) != 0;
const bool is_blended = (features & 1u << 9) != 0;
const bool is_lit = (features & 1u << 10) != 0;
const bool receives_shadow = (features & 1u << 11) != 0;
const bool keeps_normals = (features & 1u << 12) != 0;
const bool is_terrain = (features & 1u << 13) != 0;
const bool is_shadow_catcher = (features & 1u << 14) != 0;
const bool is_blinn_phong = (features & 1u << 15) != 0;
const bool is_layered = (features & 1u << 16) != 0;
const bool is_glossy = (features & 1u << 17) != 0;
const bool has_coat = (features & 1u << 18) != 0;
const bool has_sheen = (features & 1u << 19) != 0;
const bool has_transmission = (features & 1u << 20) != 0;
const bool has_lights = (features & 1u << 21) != 0;
const bool has_environment = (features & 1u << 22) != 0;
const bool adds = (features & 1u << 23) != 0;
const bool subtracts = (features & 1u << 24) != 0;
const bool multiplies = (features & 1u << 25) != 0;
const bool stops_at_black = (features & 1u << 26) != 0;

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Rows { vec4 at[]; };

layout(push_constant, std430) uniform Draw {
  vec3 center;
  float handedness;
  Rows objects;
  Rows behind;
  vec2 card_axis;
  float stroke_radius;
  uint corners;
  uvec2 indices;
  uvec2 arrays[6];
} draw;

layout(location = 0) VARYING vec4 position_and_scale;
layout(location = 1) VARYING vec3 normal;
layout(location = 2) VARYING vec4 tangent;
layout(location = 3) VARYING vec4 uvs;
layout(location = 4) VARYING vec4 color;
layout(location = 5) flat VARYING vec3 tint;
layout(location = 6) flat VARYING uvec2 id_and_dissolve;
/// From the geometry's centre, in the view's axes, which has more digits than the position.
layout(location = 7) VARYING vec3 offset;
// The centre of a partly covered pixel could lie inside a neighbour, and so in its shadow.
layout(location = 8) centroid VARYING vec3 contact;
/// The means of the corners' n × (n · offset), and of the two halves of n nᵀ, give the way up to
/// their tangent planes. The fourth channels hold the offset.
layout(location = 9) centroid VARYING vec4 bulge_terms[3];
