// What is the same for one draw, and what its vertices hand to its fragments.

#include "pass.glsl"

layout(constant_id = 0) const uint features = 0;
#define SPINNEY_FEATURE(name, bit) const bool name = (features & 1u << bit) != 0;
#include "render/vulkan/features.inc"

layout(push_constant, std430) uniform Draw { DrawData draw; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Objects { ObjectData at[]; };

layout(location = 0) VARYING vec4 position_and_scale;
layout(location = 1) VARYING vec3 normal;
/// For a terrain, the normal and the height in the field's space.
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
layout(location = 12) flat VARYING uint object_number;
