// What is the same for a whole pass. shader_data.hpp has the same structs, and describes them.

const float pi = 3.14159265;

float saturate(float value) { return clamp(value, 0, 1); }
vec3 saturate(vec3 value) { return clamp(value, 0, 1); }
float largest(vec3 value) { return max(value.x, max(value.y, value.z)); }
float sum(vec3 value) { return value.x + value.y + value.z; }

/// Zero stays zero, and lengths of any size survive the squaring.
vec3 unit(vec3 vector) {
  vector /= max(largest(abs(vector)), 1e-30);
  return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

const uint directional_light = 0, point_light = 1, spot_light = 2, ambient_light = 3, hemisphere_light = 4;

struct Light {
  vec3 position;
  uint type;
  vec3 axis;
  float inverse_range;
  vec3 intensity;
  float cone_scale;
  vec3 ground_intensity;
  float cone_offset;
  float shadow_bias;
  uint first_shadow_map;
  uint shadow_map_count;
  bool has_three_js_falloff;
  float decay;
};

struct ShadowMap {
  mat3x4 map_from_view;
  vec2 principal;
  float texel;
  bool is_orthographic;
  ivec2 corner;
  ivec2 size;
  float from;
  float to;
  float depth_scale;
  float depth_offset;
  float clear_depth;
};

const uint no_fog = 0, linear_fog = 1, exponential_fog = 2;
const uint neutral_tone_map = 0, aces_tone_map = 1;

layout(set = 0, binding = 0, std140) uniform Pass {
  mat3 world_from_view;
  vec2 focal;
  vec2 principal;
  vec2 size;
  ivec2 corner;
  float depth_scale;
  float depth_offset;
  float clear_depth;
  bool is_orthographic;
  vec4 backdrop;
  vec3 fog_color;
  uint fog_kind;
  vec2 fog_numbers;
  float exposure;
  uint tone_map;
  uint light_count;
  float environment_scale;
  int samples;
  float unlit_white;
  vec4 environment_levels[9];
} pass;

/// As `View` describes it, with depth reversed.
vec4 to_clip(vec3 point) {
  const float w = pass.is_orthographic ? 1 : -point.z;
  const vec2 pixel = pass.focal * vec2(point.x, -point.y) + (pass.principal - pass.size / 2) * w;
  const float z = pass.is_orthographic ? point.z * pass.depth_scale + pass.depth_offset : pass.depth_scale;
  return vec4(pixel * (2 / pass.size), z, w);
}
