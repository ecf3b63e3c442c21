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

/// The squares of the lengths of a pixel's two sides, in the finest level's texels.
vec2 pixel_sides(sampler2D map, vec2 across, vec2 down) {
  const vec2 size = textureSize(map, 0);
  return vec2(dot(across * size, across * size), dot(down * size, down * size));
}

float level_for(float squared_side) { return log2(clamp(squared_side, 0.25, 1e12)) / 2; }

/// The level and the anisotropy are worked out here, since devices are free to approximate them.
vec4 sample_map(sampler2D map, int slot, vec4 at, vec4 at_dx, vec4 at_dy) {
  if (!has_map(slot)) return vec4(1);
  const vec2 place = in_picture(slot, at) + material.places[slot].offset;
  const vec2 across = in_picture(slot, at_dx), down = in_picture(slot, at_dy);
  const vec2 sides = pixel_sides(map, across, down);
  const float longer = max(sides.x, sides.y);
  const float slant = sqrt(longer / clamp(min(sides.x, sides.y), 1, 1e12));
  const float ratio = has_anisotropic_maps ? clamp(slant, 1, material.places[slot].anisotropy) : 1;
  const float level = level_for(longer / (ratio * ratio));
  const int count = int(ratio + 0.5);
  const vec2 stride = (sides.x > sides.y ? across : down) / count;
  vec4 total = vec4(0);
  for (int i = 0; i < min(count, 16); ++i) total += textureLod(map, place + stride * (i - (count - 1) / 2.0), level);
  return total / count;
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

// A driver inlines all of a shader before it drops what a feature turns off, and terrain's code is long.
#ifdef TERRAIN
#include "terrain.glsl"
#else

/// How the bilinear alpha of one level changes with u and v. Reading at the texels' centres leaves
/// wrapping to the sampler.
vec2 alpha_slope(vec2 place, int level) {
  const vec2 size = textureSize(maps[base_color_slot], level);
  const vec2 share = fract(place * size - 0.5);
  vec4 alphas;
  for (int i = 0; i < 4; ++i) {
    alphas[i] = textureLod(maps[base_color_slot], place + (vec2(i & 1, i >> 1) - share) / size, level).a;
  }
  return vec2(mix(alphas.y - alphas.x, alphas.w - alphas.z, share.y), mix(alphas.z - alphas.x, alphas.w - alphas.y, share.x)) * size;
}

/// Discards what a mask cuts away. At several samples, it does so as `cut_out_reach` describes.
void cut_out(float factor) {
  vec3 alpha = vec3(0, 0, 1);  // Its slope, and its value at the centre.
  if (has_map(base_color_slot)) {
    const vec2 place = in_picture(base_color_slot, uvs) + material.places[base_color_slot].offset;
    const vec2 across = in_picture(base_color_slot, uvs_dx), down = in_picture(base_color_slot, uvs_dy);
    const vec2 sides = pixel_sides(maps[base_color_slot], across, down);
    const float level = level_for(max(sides.x, sides.y));
    alpha.z = textureLod(maps[base_color_slot], place, level).a;
#ifdef DISSOLVES
    const float detail = clamp(level, 0, max(log2(max(material.cut_out_reach, 1)) - 1, 0));
    vec2 slope = alpha_slope(place, int(detail)) * (1 - fract(detail));
    if (fract(detail) > 0) slope += alpha_slope(place, int(detail) + 1) * fract(detail);
    const float trust = min(material.cut_out_reach / sqrt(max(max(sides.x, sides.y), 1)), 1);
    alpha.xy = slope * mat2(across, down) * trust;
#endif
  }
  alpha = vec3(alpha.xy, min(alpha.z * 1.000002, 1)) * factor;
#ifdef DISSOLVES
  if (pass.samples > 1) {
    const vec4 alphas = alpha.z + (alpha.x * vec4(-1, 3, -3, 1) + alpha.y * vec4(-3, -1, 1, 3)) / 8;
    const ivec4 kept = ivec4(greaterThanEqual(max(alphas, 0), vec4(material.alpha_cutoff)));
    gl_SampleMask[0] &= kept.x | kept.y << 1 | kept.z << 2 | kept.w << 3;
    if (gl_SampleMask[0] == 0) discard;
    return;
  }
#endif
  if (alpha.z < material.alpha_cutoff) discard;
}

/// Discards what a mask cuts away, and leaves the emission in `radiance`.
void apply_material(inout Surface surface) {
  // A hair too much, so that opaque texels give 1 however their weights were rounded.
  const float opacity = saturate(color.a * 1.000002) * material.opacity;
  if (is_masked) cut_out(opacity);
  const vec4 texel = MAP(base_color_slot);
  if (is_blended) surface.alpha = opacity * min(texel.a * 1.000002, 1);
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
#endif

/// Writing the mask can turn early depth tests off, so only plants in a fade and smooth cut-outs have it.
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
