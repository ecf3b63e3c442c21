#include <algorithm>

#include "spinney/formats/load_image.hpp"
#include "world/recipe.hpp"

namespace spinney::world {
namespace {

BrushStroke read_stroke(const Toml& table) {
  BrushStroke stroke;
  Keys keys(table);
  keys.add("radius", stroke.radius, {1e-3, 1e9});
  keys.add("softness", stroke.softness, share_range);
  keys.add("strength", stroke.strength, share_range);
  if (table["center"]) keys.add("center", stroke.points.emplace_back(), {});
  for (const Toml& point : table["points"].items()) {
    const auto is_coordinate = [](const Toml& item) {
      return item.is_number() && std::abs(item.number()) <= Range().max;
    };
    if (point.items().size() != 2 || !std::ranges::all_of(point.items(), is_coordinate)) {
      point.fail_expecting("a place, as [x, z]");
    }
    stroke.points.emplace_back(point.items()[0].number(), point.items()[1].number());
  }
  if (stroke.points.empty()) table["points"].fail_expecting("at least one place");
  return stroke;
}

Step read_splat_map(const Toml& table, const Recipe& recipe,
                    const std::vector<std::size_t>& layers) {
  if (layers.empty() || layers.size() > 4) {
    table.required("layer").fail_expecting("from 1 to 4 layers, for red, green, blue and alpha");
  }
  return [layers, path = recipe.path_of(table["splat_map"]),
          area = read_rectangle(table)](Growth& growth) {
    growth.world.field.paint_ground({load_image(path), area.value_or(growth.terrain), layers});
  };
}

Step read_brush(const Toml& table, const std::vector<std::size_t>& layers) {
  const BrushStroke stroke = read_stroke(table);
  if (is_set(table["erase"])) {
    if (table["layer"]) fail("{}: give either this or erase", table["layer"].place());
    return [stroke](Growth& growth) { growth.world.field.unpaint_ground(stroke); };
  }
  if (layers.size() != 1) table.required("layer").fail_expecting("one layer");
  return [stroke, layer = layers[0]](Growth& growth) {
    growth.world.field.paint_ground(layer, stroke);
  };
}

}  // namespace

Step read_paint(const Toml& table, const Recipe& recipe, std::set<std::size_t>& painted) {
  const auto has = [&](const char* key) { return static_cast<bool>(table[key]); };
  if (std::ranges::count_if(std::array{"points", "center", "splat_map"}, has) != 1) {
    table.refuse_unknown_keys_near({"points", "center", "splat_map"});
    fail("{}: give one of points, center and splat_map", table.place());
  }
  const std::vector<std::size_t> layers = recipe.layers_in(table["layer"]);
  painted.insert(layers.begin(), layers.end());
  return
      [step = has("splat_map") ? read_splat_map(table, recipe, layers) : read_brush(table, layers),
       place = table.place()](Growth& growth) {
        if (growth.world.field.usage().regions == 0) fail("{}: the recipe has no [terrain]", place);
        with_place(place, [&] { step(growth); });
      };
}

}  // namespace spinney::world
