#pragma once

#include "support/fields.hpp"

namespace spinney::test {

/// A turned and stretched cone with steep sides, under a low sun. Its layers have every kind of
/// map, and two of them are painted.
inline void add_painted_cone(Shot& shot) {
  Field field({.region_size = 32});
  set_ground(field, {-32, -32}, 65,
             [](int x, int z) { return std::clamp(20 - 1.4 * std::hypot(x, z), 0.0, 12.0); });
  const Texture bumps(
      Image{{2, 2},
            {{200, 128, 230, 255}, {128, 200, 230, 255}, {128, 60, 230, 255}, {60, 128, 230, 255}}},
      ColorSpace::linear);
  const Texture squares = make_checkerboard({.size = 16, .squares = 2});
  std::vector<TerrainLayer> layers(8, {.is_automatic = false});
  layers[0] = {.color = {0.2f, 0.6f, 0.1f}, .texture = squares, .tile = 12_m};
  layers[1] = {.color = {0.6f, 0.6f, 0.6f},
               .texture = squares,
               .tile = 9_m,
               .habitat = {.slope = {30_deg, 90_deg}},
               .normal_map = bumps};
  layers[3].color = {0.8f, 0.1f, 0.1f};
  layers[7] = {.color = {0.1f, 0.1f, 0.9f},
               .tile = 12_m,
               .normal_map = bumps,
               .normal_scale = 0.5f,
               .roughness_map = squares,
               .is_automatic = false};
  field.set_layers(std::move(layers));
  field.paint_ground(3, {.points = {{-25, 20}, {-3, 5}, {20, 22}}, .radius = 3_m});
  field.paint_ground(7, {.points = {{12, 14}}, .radius = 8_m});
  put_in(shot, std::move(field), {{0, 0, 0}, rotation_about({0, 1, 0}, 25_deg), {1.2f, 1, 1}});
  shot.add_light({.intensity = 3}, look_at({0.3, 1, 1}, DVec3(0)));
  shot.look({0, 34, 44}, {0, 2, 0});
}

}  // namespace spinney::test
