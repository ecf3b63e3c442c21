// Looks up the baked tables and the prefiltered environment.

layout(set = 0, binding = 4) uniform sampler2D reflectance_table;
layout(set = 0, binding = 5) uniform sampler2D environment_atlas;

vec3 look_up_reflectance(float cosine, float roughness) {
  const vec2 entry = clamp(vec2(cosine, roughness), 0, 1) * (reflectance_side - 1);
  return textureLod(reflectance_table, (entry + 0.5) / reflectance_side, 0).rgb;
}

const int last_level = environment_level_count - 1;

vec3 look_up_level(int level, vec3 direction) {
  const vec3 point = direction / max(sum(abs(direction)), 1e-30);
  const vec2 folded = point.xz + max(-point.y, 0) * mix(vec2(1), vec2(-1), lessThan(point.xz, vec2(0)));
  const vec4 place = pass.environment_levels[level];
  return textureLod(environment_atlas, place.xy + place.zw * (folded / 2 + 0.5), 0).rgb * pass.environment_scale;
}

/// Irradiance over π.
vec3 look_up_diffuse(vec3 facing) { return look_up_level(last_level, mat3(pass.environment_from_view) * facing); }

vec3 look_up_reflection(vec3 facing, vec3 to_eye, float roughness) {
  const float alpha = roughness * roughness;
  const vec3 lobe = mat3(pass.environment_from_view) * mix(reflect(-to_eye, facing), facing, alpha * alpha);
  const int finer = min(int(roughness * last_level), last_level - 1);
  return mix(look_up_level(finer, lobe), look_up_level(finer + 1, lobe), roughness * last_level - finer);
}
