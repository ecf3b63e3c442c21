// Lays a terrain's layers over each other, as `TerrainBlend` and terrain_mapping.hpp describe. It is
// part of material.glsl.

#include "assets/terrain_slots.hpp"
#include "render/shading/terrain_mapping.hpp"

/// One of the three ways that pictures are laid on.
struct PictureProjection {
  vec3 right;
  vec3 down;
  vec4 at;
  vec4 at_dx;
  vec4 at_dy;
};

/// Over layers and projections.
struct GroundSums {
  vec3 color;
  float roughness;
  vec3 tilt;
};

#define PAINT(number) (has_map(first_paint_slot + number) ? MAP(first_paint_slot + number).rgb : vec3(0))

void weigh_layers(out float weights[max_terrain_layers]) {
  const mat3 paint = mat3(PAINT(0), PAINT(1), PAINT(2));
  float left = 1;
  for (int number = 0; number < max_terrain_layers; ++number) {
    weights[number] = number < material.layer_count ? paint[number / 3][number % 3] : 0;
    left = max(left - weights[number], 0);
  }
  for (int number = max_terrain_layers - 1; number > 0; --number) {
    const TerrainLayerData layer = material.layers[number];
    const vec2 inside = min(uvs.zw - layer.least, layer.most - uvs.zw);
    const vec2 shares = smoothstep(0, 1, inside * layer.sharpness + 0.5);
    const float cover = number < material.layer_count ? left * shares.x * shares.y : 0;
    weights[number] += cover;
    left -= cover;
  }
  weights[0] += left;
}

void add_layer(sampler2D picture, sampler2D finishes, int number, float weight, PictureProjection projection,
               inout GroundSums sums) {
  if (weight <= 0) return;
  const TerrainLayerData layer = material.layers[number];
  const vec3 texel = sample_map(picture, number, projection.at, projection.at_dx, projection.at_dy).rgb;
  const vec3 finish =
      sample_map(finishes, first_finish_slot + number, projection.at, projection.at_dx, projection.at_dy).rgb;
  sums.color += texel * layer.color * weight;
  sums.roughness += finish.z * layer.roughness * weight;
  if (!has_map(first_finish_slot + number)) return;
  sums.tilt += tilt_of(finish, projection.right, projection.down) * (layer.normal_scale * weight);
}

#define ADD_LAYER(number) \
  add_layer(maps[number], maps[first_finish_slot + number], number, weights[number] * shares[axis], projection, sums)

/// From the field's space to the view's, and out of the side that shows.
vec3 normal_in_view(vec3 own) {
  const mat3 given = mat3(transpose(Objects(draw.objects).at[object_number].view_from_local));
  const mat3 axes = given / max(sum(abs(given[0]) + abs(given[1]) + abs(given[2])), 1e-37);
  const mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  return unit(cofactors * own) * (gl_FrontFacing ? draw.handedness : -draw.handedness);
}

void apply_material(inout Surface surface) {
  const vec3 place = vec3(uvs.x, tangent.w, uvs.y);
  const vec3 place_dx = dFdxFine(place), place_dy = dFdyFine(place);
  const vec3 own_normal = unit(tangent.xyz);
  const vec3 shares = projection_weights(own_normal);
  float weights[max_terrain_layers];
  weigh_layers(weights);

  GroundSums sums = GroundSums(vec3(0), 0, vec3(0));
  for (int axis = 0; axis < 3; ++axis) {
    if (shares[axis] <= 0) continue;
    const mat2x3 ways = mat2x3(picture_right(axis, own_normal), picture_down(axis));
    const PictureProjection projection =
        PictureProjection(ways[0], ways[1], (place * ways).xyxy, (place_dx * ways).xyxy, (place_dy * ways).xyxy);
    ADD_LAYER(0);
    ADD_LAYER(1);
    ADD_LAYER(2);
    ADD_LAYER(3);
    ADD_LAYER(4);
    ADD_LAYER(5);
    ADD_LAYER(6);
    ADD_LAYER(7);
  }
  surface.base_color *= sums.color;
  surface.roughness = clamp(sums.roughness, min_roughness, 1);
  if (sums.tilt != vec3(0)) surface.normal = normal_in_view(tilted_ground(own_normal, sums.tilt));
}
