#include "support/fields.hpp"

#include <fmt/core.h>

#include "world/plant_builder.hpp"

namespace spinney::test {

Model card(const Color& color, double side) {
  Material material = unlit(color);
  material.side = Side::both;
  return world::model_of({.positions = {{-side / 2, 0, 0},
                                        {side / 2, 0, 0},
                                        {side / 2, side, 0},
                                        {-side / 2, side, 0}},
                          .indices = {0, 1, 2, 0, 2, 3}},
                         material);
}

void set_ground(Field& field, glm::ivec2 first, int side, FunctionRef<double(int, int)> height) {
  Raster<float> heights = {{side, side}, {}};
  for (int i = 0; i < side * side; ++i) {
    heights.pixels.push_back(static_cast<float>(height(first.x + i % side, first.y + i / side)));
  }
  field.set_heights(first, heights);
}

Field make_small_wood() {
  Field field({.region_size = 32});
  field.set_heights({-32, -32}, make_hills({1, 8_m, 40_m}, {-32, -32}, {64, 64}, 1_m));
  field.set_layers({{.texture = make_checkerboard({.size = 4, .squares = 2})},
                    {.color = {0.5f, 0.1f, 0}, .habitat = {.slope = {8_deg, 90_deg}}}});
  const Rectangle all = {{-32, -32}, {32, 32}};
  field.paint(field.add_type(
                  {.name = "a \"card\"\n", .levels = {{card({1, 0, 0})}, {card({0, 1, 0}), 30_m}}}),
              all, {.density = 0.05, .scale = {1, 3}, .tilt = 20_deg, .color_variation = 0.5});
  field.paint(field.add_type({.levels = {{card({0, 0, 1}, 2)}}, .collider = {{20_cm, 2_m}}}), all,
              {.density = 0.02});
  field.add_meadow(
      field.add_type({.levels = {{card({1, 1, 0}, 0.3)}}, .visibility = 25_m}),
      {.density = 1,
       .density_map = std::make_shared<DensityMap>(DensityMap{{{1, 2}, {0.2f, 1}}, all})});
  return field;
}

std::vector<std::string> listing_of(Field& field) {
  field.load();
  std::vector<std::string> lines;
  for (const PlantId& id : field.find()) {
    const auto [type, transform, color] = field.plant(id);
    lines.push_back(fmt::format("{} {} {} {} {} {} {}", type, transform.translation.x,
                                transform.translation.y, transform.translation.z,
                                transform.rotation.y, transform.scale.x, color.red));
  }
  std::ranges::sort(lines);
  return lines;
}

Field& put_in(Shot& shot, Field field, const Transform& transform) {
  const Entity node = shot.scene.create("field", transform);
  shot.scene.set_field(node, std::move(field));
  return *shot.scene.field(node);
}

}  // namespace spinney::test
