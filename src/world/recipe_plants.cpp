#include <algorithm>

#include "foliage/field_data.hpp"
#include "spinney/formats/load_image.hpp"
#include "world/recipe.hpp"

namespace spinney::world {
namespace {

std::vector<std::size_t> read_type_names(const Toml& names, const Recipe& recipe) {
  const std::vector<std::string_view> known(recipe.type_names.begin(), recipe.type_names.end());
  if (names && known.empty()) fail("{}: the recipe has no [[type]]", names.place());
  if (names && names.items().empty()) names.fail_expecting("at least one name");
  std::vector<std::size_t> types;
  for (const Toml& name : names.items()) types.push_back(name.choice(known));
  return types;
}

std::optional<Rectangle> read_rectangle(const Toml& table) {
  Rectangle rectangle;
  add_keys(Keys(table), rectangle);
  if (!table["min"] && !table["max"]) return std::nullopt;
  static_cast<void>(table.required("min"));
  if (const Toml& max = table.required("max");
      glm::any(glm::lessThan(rectangle.max, rectangle.min))) {
    fail("{}: expected no less than min", max.place());
  }
  return rectangle;
}

std::optional<Area> read_area(const Toml& table) {
  Disc disc;
  Keys(table).add("center", disc.center, {});
  Keys(table).add("radius", disc.radius, not_negative);
  const std::optional<Rectangle> rectangle = read_rectangle(table);
  if (!table["center"] && !table["radius"]) return rectangle;
  if (rectangle) fail("{}: give either min and max, or center and radius", table.place());
  static_cast<void>(table.required("radius"));
  return disc;
}

/// A scatter or a meadow.
struct ScatterRule {
  std::vector<std::size_t> types;
  Scatter scatter;
  std::optional<Area> area;
  std::filesystem::path map;

  /// The density is shared out among the types. A map is stretched over the area.
  void for_each_type(const Growth& growth,
                     FunctionRef<void(std::size_t, const Scatter&)> sow) const {
    Scatter own = scatter;
    own.density /= static_cast<double>(types.size());
    if (!map.empty()) {
      own.density_map = std::make_shared<DensityMap>(
          DensityMap{load_gray_image(map), rectangle_around(area.value_or(growth.terrain))});
    }
    for (const std::size_t type : types) sow(type, own);
  }
};

ScatterRule read_sowing(const Toml& table, Recipe& recipe, std::uint32_t seed, bool is_meadow) {
  ScatterRule rule = {{}, {.patches = {.seed = recipe.seed}, .seed = seed}, {}, {}};
  add_keys(Keys(table), rule.scatter);
  if (const Toml& map = table["density_map"]) rule.map = recipe.path_of(map);
  rule.area = read_area(table);
  rule.types = read_type_names(table.required("type"), recipe);
  with_place(table.place(), [&] { check_scatter(rule.scatter); });
  if (is_meadow && table["radius"]) {
    fail("{}: a meadow's map lies between min and max", table["radius"].place());
  }
  for (const std::size_t type : rule.types) {
    const Between<double> scale = rule.scatter.scale;
    recipe.type_scales[type] = std::max(recipe.type_scales[type], (scale.min + scale.max) / 2);
  }
  if (is_meadow && rule.area && rule.map.empty()) {
    fail("{}: a meadow's area is only where its density_map lies, and it has none", table.place());
  }
  return rule;
}

Step read_estimate(const Toml& table, Recipe& recipe, std::size_t number) {
  const ScatterRule rule = read_sowing(table, recipe, recipe.seed_for("scatter", number), false);
  return [rule, max_bytes = recipe.max_bytes()](Growth& growth) {
    rule.for_each_type(growth, [&](std::size_t, const Scatter& scatter) {
      growth.expected_plants += estimate_plants(FieldData::of(growth.world.field),
                                                rule.area.value_or(growth.terrain), scatter);
    });
    check_plants_fit(growth.expected_plants, max_bytes);
  };
}

Step read_scatter(const Toml& table, Recipe& recipe, std::size_t number) {
  const ScatterRule rule = read_sowing(table, recipe, recipe.seed_for("scatter", number), false);
  return [rule, place = one_line(recipe.file.string() + ": " + table.place())](Growth& growth) {
    std::size_t count = 0;
    rule.for_each_type(growth, [&](std::size_t type, const Scatter& scatter) {
      count += growth.world.field.paint(type, rule.area.value_or(growth.terrain), scatter);
    });
    if (count == 0) growth.world.warnings.push_back(place + ": it finds no place for a plant");
  };
}

Step read_meadow(const Toml& table, Recipe& recipe, std::size_t number) {
  const ScatterRule rule = read_sowing(table, recipe, recipe.seed_for("meadow", number), true);
  return [rule](Growth& growth) {
    rule.for_each_type(growth, [&](std::size_t type, const Scatter& scatter) {
      growth.world.field.add_meadow(type, scatter);
    });
  };
}

Step read_list(const Toml& table, Recipe& recipe, std::size_t) {
  const std::filesystem::path path = recipe.path_of(table.required("file"));
  if (looks_like_model(path)) {
    return [path, &recipe](Growth& growth) {
      const Model model = load_model(path, recipe.loading);
      std::ranges::copy(model.warnings(), std::back_inserter(growth.world.warnings));
      with_place(path.string(), [&] { add_model_as_plants(growth.world.field, model); });
    };
  }
  PlantListOptions options;
  if (const Toml& name = table["type"]) {
    if (name.is_array()) name.fail_expecting("one name");
    options.type = read_type_names(name, recipe)[0];
  }
  if (const Toml& up = table["up"]) {
    options.up = up.choice(std::to_array<std::string_view>({"y", "z"})) == 0 ? Axis::y : Axis::z;
  }
  Keys(table).add("origin", options.origin, {});
  Keys(table).add("on_ground", options.stand_on_ground);
  return [path, options](Growth& growth) {
    std::ranges::move(add_plant_list(growth.world.field, path, options),
                      std::back_inserter(growth.world.warnings));
  };
}

Step read_clearing(const Toml& table, Recipe& recipe, std::size_t number) {
  PlantFilter filter = {.seed = recipe.seed_for("clearing", number)};
  Keys(table).add("share", filter.share, share_range);
  const std::vector<std::size_t> types = read_type_names(table["type"], recipe);
  return [filter, types, area = read_area(table)](Growth& growth) {
    if (types.empty()) growth.world.field.erase(area, filter);
    for (const std::size_t type : types) {
      growth.world.field.erase(area, {type, filter.share, filter.seed});
    }
  };
}

}  // namespace

std::vector<Step> read_plantings(const Toml& root, Recipe& recipe, std::vector<Step>& estimates) {
  std::vector<Step> steps;
  for (const auto& [key, read, list] : {std::tuple("scatter", &read_estimate, &estimates),
                                        {"scatter", &read_scatter, &steps},
                                        {"list", &read_list, &steps},
                                        {"clearing", &read_clearing, &steps},
                                        {"meadow", &read_meadow, &steps}}) {
    std::size_t number = 0;
    for (const Toml& table : root[key].items()) {
      list->emplace_back([step = read(table, recipe, number++), place = table.place()](
                             Growth& growth) { with_place(place, [&] { step(growth); }); });
    }
  }
  return steps;
}

}  // namespace spinney::world
