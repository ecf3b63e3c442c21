// Looks surfaces up in the atlas of shadow maps. render/cpu/shade/shadow.cpp explains the filter and the biases.

layout(set = 0, binding = 2, std430) readonly buffer ShadowMaps { ShadowMapData shadow_maps[]; };
layout(set = 0, binding = 3) uniform sampler2D shadow_atlas;

vec3 bulge_of(Surface surface) {
  const vec3 point = vec3(bulge_terms[0].w, bulge_terms[1].w, bulge_terms[2].w);
  const vec3 mixed = bulge_terms[2].xyz;
  const vec3 way = bulge_terms[0].xyz - bulge_terms[1].xyz * point - mixed * point.yzx - mixed.zxy * point.zxy;
  return dot(way, surface.frame[2]) > 0 ? way : vec3(0);
}

/// The share of the filter that casters cover. `depth` is as the atlas has it.
float blocked_share(ShadowMapData map, vec2 wanted, float slack, float depth, vec2 slope) {
  const vec2 place = clamp(wanted, vec2(1), vec2(map.size - 3));
  if (!all(lessThanEqual(abs(place - wanted), vec2(slack)))) return 0;
  const vec2 share = fract(place);
  const vec4 steps = vec4(-1, 0, 1, 2);
  const vec4 across = 2 - abs(steps - share.x), down = 2 - abs(steps - share.y);
  const vec4 rises_across = max(slope.x * (steps - share.x), 0), rises_down = max(slope.y * (steps - share.y), 0);
  const ivec2 first = map.corner + ivec2(place) - 1;
  float blocked = 0;
  for (int row = 0; row < 4; ++row) {
    vec4 casters;
    for (int i = 0; i < 4; ++i) casters[i] = texelFetch(shadow_atlas, first + ivec2(i, row), 0).r;
    const vec4 receivers = max(depth + rises_down[row] + rises_across, map.depth.clear);
    blocked += dot(vec4(greaterThan(casters, receivers)), across) * down[row];
  }
  return blocked / 16;
}

float blocked_in(ShadowMapData map, float bias, vec3 point, Surface surface) {
  vec3 face = vec4(surface.face_normal, 0) * map.map_from_view;
  const float signed_facing = map.depth.is_orthographic ? face.z : dot(face, point) / point.z;
  if (signed_facing < 0) face = -face;
  const float facing = abs(signed_facing);
  const float texel = map.texel * (map.depth.is_orthographic ? 1 : -point.z);
  // An orthographic map's depths are shares of its range, and so are rounded to a share of that.
  const float range = map.depth.is_orthographic ? 0.1 / map.depth.scale : 0;
  const float lift = texel * shadow_bias_unit * bias +
                     (sum(abs(point)) + sum(abs(contact)) + range) * shadow_rounding;
  const vec3 bulge = vec4(bulge_of(surface), 0) * map.map_from_view;
  const vec3 to_light = map.depth.is_orthographic ? vec3(0, 0, 1) : unit(-point);
  const float bulge_cosine = dot(unit(bulge), to_light);
  const vec3 smoothing = has_diffuse_transmission && bulge_cosine < 0 ? vec3(0) : bulge * saturate(2 - 3 * bulge_cosine);
  point += face * (lift + saturate(1 - facing / min_shadow_facing) * texel * grazing_shadow_lift) + smoothing;

  const float inverse_w = map.depth.is_orthographic ? 1 : -1 / point.z;
  const float per_metre = inverse_w * inverse_w * map.depth.scale;
  const float depth = (map.depth.is_orthographic ? point.z : inverse_w) * map.depth.scale + map.depth.offset;
  return blocked_share(map, vec2(point.x, -point.y) * inverse_w / map.texel + map.principal - 0.5,
                       sum(abs(smoothing)) * inverse_w / map.texel, depth + lift * per_metre,
                       vec2(-face.x, face.y) * texel * per_metre / clamp(facing, min_shadow_facing, 2));
}

float blend_past(float end, float away) {
  return end == 0 ? 1 : saturate((away / end - cascade_blend_start) / (1 - cascade_blend_start));
}

float unshadowed_share(LightData light, Surface surface) {
  const bool has_cascades = light.is_directional;
  const float away = pass.depth.is_orthographic ? -contact.z : length(contact);
  float blocked = 0;
  for (uint i = 0; i < light.shadow_map_count; ++i) {
    const ShadowMapData map = shadow_maps[light.first_shadow_map + i];
    const vec3 point = vec4(contact, 1) * map.map_from_view;
    const float weight = has_cascades ? blend_past(map.from, away) - blend_past(map.to, away)
                                      : float(max(abs(point.x), abs(point.y)) < point.z * -cube_face_overlap);
    if (weight <= 0) continue;
    const float share = weight * blocked_in(map, light.shadow_bias, point, surface);
    blocked = has_cascades ? blocked + share : max(blocked, share);
  }
  return saturate(1 - blocked);
}
