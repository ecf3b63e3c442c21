#include <algorithm>

#include "foliage/grid.hpp"
#include "spinney/formats/load_image.hpp"
#include "world/recipe.hpp"

namespace spinney::world {
namespace {

/// Warns of a table, with its file and line.
class PaintWarner {
 public:
  PaintWarner(const Toml& table, const Recipe& recipe)
      : place_(one_line(recipe.file.string() + ": " + table.place())) {}

  void warn(Growth& growth, const std::string& cause) const {
    growth.world.warnings.push_back(place_ + ": " + cause);
  }

  void warn_if_off_terrain(Growth& growth, const Rectangle& reach) const {
    if (!overlap(reach, growth.terrain)) warn(growth, "it lies outside the terrain");
  }

 private:
  std::string place_;
};

Rectangle reach_of(const BrushStroke& stroke) {
  Rectangle around = {stroke.points[0], stroke.points[0]};
  for (const GroundPoint& point : stroke.points) {
    around = {glm::min(around.min, point), glm::max(around.max, point)};
  }
  return widened(around, stroke.radius.in_meters());
}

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
  return [layers, path = recipe.path_of(table["splat_map"]), area = read_rectangle(table),
          warner = PaintWarner(table, recipe)](Growth& growth) {
    const SplatMap map = {load_image(path), area.value_or(growth.terrain), layers};
    growth.world.field.paint_ground(map);
    warner.warn_if_off_terrain(growth, map.place);
    const auto is_opaque = [](Pixel pixel) { return pixel.alpha == 255; };
    if (layers.size() == 4 && std::ranges::all_of(map.weights.pixels, is_opaque)) {
      warner.warn(growth, "its splat_map is opaque, so the fourth layer lies everywhere");
    }
  };
}

Step read_brush(const Toml& table, const Recipe& recipe, const std::vector<std::size_t>& layers) {
  const BrushStroke stroke = read_stroke(table);
  if (is_set(table["erase"])) {
    if (table["layer"]) fail("{}: give either this or erase", table["layer"].place());
    return [stroke](Growth& growth) { growth.world.field.unpaint_ground(stroke); };
  }
  if (layers.size() != 1) table.required("layer").fail_expecting("one layer");
  return [stroke, layer = layers[0], warner = PaintWarner(table, recipe)](Growth& growth) {
    growth.world.field.paint_ground(layer, stroke);
    warner.warn_if_off_terrain(growth, reach_of(stroke));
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
  return [step = (has("splat_map") ? read_splat_map : read_brush)(table, recipe, layers),
          place = table.place()](Growth& growth) {
    if (growth.world.field.usage().regions == 0) fail("{}: the recipe has no [terrain]", place);
    with_place(place, [&] { step(growth); });
  };
}

}  // namespace spinney::world
