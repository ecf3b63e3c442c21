#include <algorithm>

#include "core/random.hpp"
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

/// One distance from all types, or a table of them by name.
std::vector<Clearance> read_clearances(const Toml& table, const Recipe& recipe) {
  std::vector<Clearance> clearances;
  const Toml& given = table["clearance"];
  if (given.is_number() || given.is_text() || given.is_array()) {
    Keys(table).add("clearance", clearances.emplace_back().distance, distance_range);
    return clearances;
  }
  for (std::size_t type = 0; type < recipe.type_names.size(); ++type) {
    const std::string& name = recipe.type_names[type];
    if (!given[name]) continue;
    Keys(given).add(name, clearances.emplace_back(Clearance{type}).distance, distance_range);
  }
  return clearances;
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
  rule.scatter.clearances = read_clearances(table, recipe);
  rule.scatter.avoided_layers = recipe.layers_in(table["avoid"]);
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

/// Types that keep a distance from each other take turns, a few plants at a time, or the first
/// would take all of the room. Returns how many it planted.
std::size_t sow_in_turns(const ScatterRule& rule, Growth& growth) {
  const double distance = rule.scatter.min_distance.in_meters();
  const double crowding = rule.types.size() > 1 ? rule.scatter.density * distance * distance : 0;
  const auto turns = static_cast<std::uint32_t>(std::clamp(std::ceil(8 * crowding), 1.0, 32.0));
  std::vector<std::pair<std::size_t, Scatter>> sowings;
  rule.for_each_type(growth, [&](std::size_t type, const Scatter& scatter) {
    Scatter& own = sowings.emplace_back(type, scatter).second;
    own.density /= turns;
    for (const std::size_t other : rule.types) own.clearances.push_back({other, own.min_distance});
  });
  std::size_t count = 0;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    for (auto& [type, scatter] : sowings) {
      count += growth.world.field.paint(type, rule.area.value_or(growth.terrain), scatter);
      scatter.seed = static_cast<std::uint32_t>(hash_of(scatter.seed, turn));
    }
    std::ranges::reverse(sowings);
  }
  return count;
}

Step read_scatter(const Toml& table, Recipe& recipe, std::size_t number) {
  const ScatterRule rule = read_sowing(table, recipe, recipe.seed_for("scatter", number), false);
  return [rule, place = one_line(recipe.file.string() + ": " + table.place())](Growth& growth) {
    if (sow_in_turns(rule, growth) > 0) return;
    growth.world.warnings.push_back(place + ": it finds no place for a plant");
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
  const bool takes_meadows = is_set(table["meadows"]);
  return [filter, types, takes_meadows, area = read_area(table)](Growth& growth) {
    const auto erase = [&](const PlantFilter& own) {
      growth.world.field.erase(area, own);
      if (takes_meadows) growth.world.field.erase_meadows(area.value_or(growth.terrain), own);
    };
    if (types.empty()) erase(filter);
    for (const std::size_t type : types) erase({type, filter.share, filter.seed});
  };
}

}  // namespace

std::vector<Step> read_plantings(const Toml& root, Recipe& recipe, std::vector<Step>& estimates) {
  std::vector<Step> steps;
  std::array kinds = {
      std::tuple("scatter", &read_estimate, &estimates),
      std::tuple("scatter", &read_scatter, &steps), std::tuple("list", &read_list, &steps),
      std::tuple("meadow", &read_meadow, &steps), std::tuple("clearing", &read_clearing, &steps)};
  const auto keeps_distance = [](const Toml& table) {
    return table["clearance"] || table["min_distance"];
  };
  if (std::ranges::any_of(root["scatter"].items(), keeps_distance)) std::swap(kinds[1], kinds[2]);
  for (const auto& [key, read, list] : kinds) {
    std::size_t number = 0;
    for (const Toml& table : root[key].items()) {
      list->emplace_back([step = read(table, recipe, number++), place = table.place()](
                             Growth& growth) { with_place(place, [&] { step(growth); }); });
    }
  }
  return steps;
}

}  // namespace spinney::world
