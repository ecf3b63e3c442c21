// From the varyings and a material's maps to a surface that is ready for light.

#define VARYING in
#include "draw.glsl"

/// A bit for each slot that has a map.
layout(constant_id = 1) const uint map_bits = 0;

layout(set = 1, binding = 0, std140) uniform Material { MaterialData material; };
layout(set = 1, binding = 1) uniform sampler2D maps[map_slot_count];

/// Vectors are in view space, and point out of the side that shows.
struct Surface {
  vec3 position;
  vec3 to_eye;
  vec3 normal;
  vec3 face_normal;
  mat3 frame;  ///< Tangent, bitangent and normal, before any map.
  vec3 base_color;
  float alpha;
  float metallic;
  float roughness;
  float occlusion;
  vec3 radiance;
};

/// Set by `begin_surface`, while the whole quad is still running.
vec4 uvs_dx, uvs_dy;

bool has_map(int slot) { return (map_bits >> slot & 1) != 0; }

vec2 in_picture(int slot, vec4 both_sets) {
  const MapPlace place = material.places[slot];
  return mat2(place.axes) * (place.uses_second_uvs ? both_sets.zw : both_sets.xy);
}

/// The level is worked out here, since devices are free to approximate it.
vec4 sample_map(sampler2D map, int slot, vec4 at, vec4 at_dx, vec4 at_dy) {
  if (!has_map(slot)) return vec4(1);
  const vec2 size = textureSize(map, 0);
  const vec2 across = in_picture(slot, at_dx) * size, down = in_picture(slot, at_dy) * size;
  const float level = log2(clamp(max(dot(across, across), dot(down, down)), 0.25, 1e12)) / 2;
  return textureLod(map, in_picture(slot, at) + material.places[slot].offset, level);
}

// An array of samplers may only be indexed by a constant.
#define MAP(slot) sample_map(maps[slot], slot, uvs, uvs_dx, uvs_dy)

vec3 tilted_normal(mat3 frame, vec3 value, float strength) {
  return unit(frame * ((2 * value - 1) * vec3(strength, strength, 1)));
}

/// For a geometry without tangents, each face has its own, from the normal map's coordinates.
vec4 front_tangent(vec3 offset_dx, vec3 offset_dy, float side) {
  if (has_tangents) return vec4(tangent.xyz, tangent.w < 0 ? -draw.handedness : draw.handedness);
  const int slot = has_map(normal_slot) ? normal_slot
                                        : (has_map(clearcoat_normal_slot) ? clearcoat_normal_slot : anisotropy_slot);
  const vec2 across = in_picture(slot, uvs_dx), down = in_picture(slot, uvs_dy);
  const float winding = across.x * down.y - down.x * across.y < 0 ? -1 : 1;
  return vec4(unit(offset_dx * down.y - offset_dy * across.y) * winding, winding * side);
}

Surface begin_surface() {
  uvs_dx = dFdxFine(uvs);
  uvs_dy = dFdyFine(uvs);
  const vec3 offset_dx = dFdxFine(offset), offset_dy = dFdyFine(offset);
  const float facing = gl_FrontFacing || is_stroke ? 1 : -1;
  const float side = keeps_normals ? 1 : facing;

  Surface surface;
  surface.position = position_and_scale.xyz;
  surface.to_eye = pass.depth.is_orthographic ? vec3(0, 0, 1) : unit(-surface.position);
  surface.face_normal = is_stroke ? surface.to_eye : unit(cross(unit(offset_dy), unit(offset_dx)));
  surface.normal = dot(normal, normal) < 1e-36 ? surface.face_normal : unit(normal) * side;
  if (keeps_normals || is_stroke) surface.face_normal = surface.normal;
  surface.frame[2] = surface.normal;
  if (!is_terrain && (has_map(normal_slot) || has_map(clearcoat_normal_slot) || has_anisotropy)) {
    const vec4 own = front_tangent(offset_dx, offset_dy, facing);
    const vec3 along = unit(own.xyz - surface.normal * dot(surface.normal, own.xyz));
    surface.frame[0] = along * side;
    surface.frame[1] = cross(surface.normal, along) * own.w;
  }
  surface.base_color = saturate(color.rgb) * tint;
  surface.alpha = 1;
  surface.metallic = 0;
  surface.roughness = surface.occlusion = 1;
  surface.radiance = vec3(0);
  return surface;
}

#include "terrain.glsl"

/// Discards what a mask cuts away, and leaves the emission in `radiance`.
void apply_material(inout Surface surface) {
  if (is_terrain) {
    blend_terrain(surface);
    return;
  }
  const vec4 texel = MAP(base_color_slot);
  // A hair too much, so that opaque texels give 1 however their weights were rounded.
  const float alpha = saturate(color.a * 1.000002) * material.opacity * min(texel.a * 1.000002, 1);
  if (is_masked && alpha < material.alpha_cutoff) discard;
  if (is_blended) surface.alpha = alpha;
  surface.base_color *= material.factors.base_color * texel.rgb;
  if (!is_lit) {
    surface.radiance = surface.base_color * (subtracts || multiplies ? 1 : pass.unlit_white) +
                       material.emission * MAP(emissive_slot).rgb;
    return;
  }
  const vec3 finish = MAP(metallic_roughness_slot).rgb;
  surface.roughness = finish.g * material.factors.roughness;
  surface.metallic = finish.b * material.factors.metallic;
  surface.occlusion = mix(1, MAP(occlusion_slot).r, material.occlusion_strength);
  if (has_map(normal_slot)) {
    surface.normal = tilted_normal(surface.frame, MAP(normal_slot).rgb, material.normal_scale);
  }
  surface.radiance = material.emission * MAP(emissive_slot).rgb;
}

/// Writing the mask can turn early depth tests off, so only plants in a fade have it.
void dissolve() {
#ifdef DISSOLVES
  const uvec2 pixel = uvec2(ivec2(gl_FragCoord.xy) - pass.corner);
  const uvec4 dithers =
      (pixel.x * dither_steps[0] + pixel.y * dither_steps[1] + uvec4(0, 1, 2, 3) * dither_steps[2]) >> 8 & 255u;
  const uvec4 kept = uvec4(greaterThanEqual(dithers, uvec4(id_and_dissolve.y & 0xffff))) &
                     uvec4(lessThan(dithers, uvec4(id_and_dissolve.y >> 16)));
  const uint mask = kept.x | kept.y << 1 | kept.z << 2 | kept.w << 3;
  if ((mask & (1u << pass.samples) - 1) == 0) discard;
  gl_SampleMask[0] = int(mask);
#endif
}
