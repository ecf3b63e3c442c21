// The terms of cpu/brdf-inl.hpp and cpu/environment_light.cpp, which give their sources.

layout(set = 0, binding = 4) uniform sampler2D reflectance_table;
layout(set = 0, binding = 5) uniform sampler2D environment_atlas;

float ggx(vec3 facing, vec3 to_eye, vec3 halfway, float light_cosine, float roughness) {
  const float eye_cosine = max(abs(dot(facing, to_eye)), 1e-4);
  const float alpha2 = roughness * roughness * roughness * roughness;
  const vec3 off_axis = cross(facing, halfway);
  const float spread = mix(dot(off_axis, off_axis), 1, alpha2);
  const float masking = light_cosine * sqrt(mix(eye_cosine * eye_cosine, 1, alpha2)) +
                        eye_cosine * sqrt(mix(light_cosine * light_cosine, 1, alpha2));
  return alpha2 / (2 * pi * spread * spread * masking);
}

float schlick(float cosine) {
  const float grazing = 1 - saturate(cosine);
  return grazing * grazing * grazing * grazing * grazing;
}

float sheen_lobe(vec3 facing, vec3 to_eye, vec3 halfway, float light_cosine, float roughness) {
  const float exponent = 1 / (roughness * roughness);
  const vec3 off_axis = cross(facing, halfway);
  const float eye_cosine = clamp(dot(facing, to_eye), 1e-4, 1);
  return (exponent + 2) / (2 * pi) * pow(dot(off_axis, off_axis) + 1e-12, exponent / 2) *
         saturate(0.25 / (light_cosine + eye_cosine - light_cosine * eye_cosine));
}

/// GGX's scale and bias, and the albedo of a sheen.
vec3 look_up_reflectance(float cosine, float roughness) {
  return textureLod(reflectance_table, (clamp(vec2(cosine, roughness), 0, 1) * 31 + 0.5) / 32, 0).rgb;
}

struct Bounces {
  vec3 single;
  vec3 multiple;
};

Bounces bounces_of(vec3 head_on, float at_grazing, vec2 reflectance) {
  const vec3 single = head_on * reflectance.x + at_grazing * reflectance.y;
  const vec3 kept = (1 - reflectance.x - reflectance.y) * mix(min(head_on, 1), vec3(at_grazing), 1.0 / 21);
  return Bounces(single, single * kept / (1 - kept));
}

vec3 look_up_level(int level, vec3 direction) {
  const vec3 point = direction / max(sum(abs(direction)), 1e-30);
  const vec2 folded = point.xz + max(-point.y, 0) * mix(vec2(1), vec2(-1), lessThan(point.xz, vec2(0)));
  const vec4 place = pass.environment_levels[level];
  return textureLod(environment_atlas, place.xy + place.zw * (folded / 2 + 0.5), 0).rgb * pass.environment_scale;
}

/// Irradiance over π.
vec3 look_up_diffuse(vec3 facing) { return look_up_level(8, pass.world_from_view * facing); }

vec3 look_up_reflection(vec3 facing, vec3 to_eye, float roughness) {
  const float alpha = roughness * roughness;
  const vec3 lobe = pass.world_from_view * mix(reflect(-to_eye, facing), facing, alpha * alpha);
  const int finer = min(int(roughness * 8), 7);
  return mix(look_up_level(finer, lobe), look_up_level(finer + 1, lobe), roughness * 8 - finer);
}
