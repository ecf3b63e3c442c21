#include <algorithm>

#include "core/parallel.hpp"
#include "spinney/world/plants.hpp"
#include "world/recipe.hpp"
#include "world/species.hpp"

namespace spinney::world {
namespace {

using Warnings = std::vector<std::string>;
using TypeMaker = std::function<PlantType(double scale, Warnings&)>;
using ModelLoader = std::function<Model(Warnings&)>;

ModelLoader read_model(const Toml& table, const Recipe& recipe) {
  constexpr auto axes = std::to_array<std::string_view>({"x", "y", "z", "-x", "-y", "-z"});
  LoadOptions options = recipe.loading;
  if (const Toml& up = table["up"]) options.up = static_cast<Axis>(up.choice(axes));
  Keys(table).add("unit", options.unit, {1e-12, 1e12});
  Keys(table).add("overrule", options.overrule);
  return [options, path = recipe.path_of(table.required("model"))](Warnings& warnings) {
    Model model = load_model(path, options);
    warnings.insert(warnings.end(), model.warnings().begin(), model.warnings().end());
    return model;
  };
}

std::vector<Length> read_distances(const Toml& table) {
  std::vector<Length> distances;
  for (const Toml& item : table["distances"].items()) {
    const Length last = distances.empty() ? 0_m : distances.back();
    if (!(meters(item.number()) > last) || distances.size() == 9) {
      item.fail_expecting("up to 9 rising numbers above 0");
    }
    distances.push_back(meters(item.number()));
  }
  return distances;
}

TypeMaker read_built_in(const Toml& table, std::uint32_t seed) {
  BuiltInPlant plant = {static_cast<Species>(table["species"].choice(species_names)), seed};
  Keys keys(table);
  keys.add("seed", plant.seed);
  keys.add("height", plant.height, {1e-3, 1000});
  if (table["color"]) keys.add("color", plant.color.emplace());
  return [plant, distances = read_distances(table)](double scale, Warnings&) {
    PlantType type = make_plant_type(plant);
    for (PlantLevel& level : type.levels) level.distance = level.distance * scale;
    for (std::optional<Length>* limit : {&type.visibility, &type.shadow_distance}) {
      if (const std::optional<Length> usual = *limit) *limit = *usual * scale;
    }
    if (!distances.empty() && distances.size() + 1 != type.levels.size()) {
      fail("a {} takes {} distances, but has {}", type.name, type.levels.size() - 1,
           distances.size());
    }
    for (std::size_t i = 0; i < distances.size(); ++i) type.levels[i + 1].distance = distances[i];
    return type;
  };
}

TypeMaker read_automatic(const Toml& table, const Recipe& recipe) {
  LevelOptions options = {read_distances(table)};
  Keys(table).add("impostor", options.end_in_impostor);
  Keys(table).add("crown_normals", options.has_crown_normals);
  return [options, load = read_model(table, recipe)](double scale, Warnings& warnings) {
    LevelOptions scaled = options;
    scaled.usual_scale = scale;
    return make_plant_type(load(warnings), scaled);
  };
}

TypeMaker read_given(const Toml& table, const Recipe& recipe) {
  std::vector<std::pair<Length, ModelLoader>> levels;  // An impostor has no loader.
  for (const Toml& own : table["level"].items()) {
    Length distance;
    if (!levels.empty()) static_cast<void>(own.required("distance"));
    Keys(own).add("distance", distance, not_negative);
    levels.emplace_back(distance,
                        is_set(own["impostor"]) ? ModelLoader() : read_model(own, recipe));
  }
  return [levels, has_crown_normals = is_set(table["crown_normals"])](double, Warnings& warnings) {
    PlantType type = {.has_crown_normals = has_crown_normals};
    for (const auto& [distance, load] : levels) {
      type.levels.push_back({load ? load(warnings) : bake_impostor(type), distance, !load});
    }
    return type;
  };
}

TypeMaker read_type(const Toml& table, const Recipe& recipe) {
  PlantType unused;
  add_keys(Keys(table), unused);  // To check them now. They are applied once it is made.
  const std::array sources = {&table["species"], &table["model"], &table["level"]};
  const auto given = std::ranges::count_if(sources, [](const Toml* key) { return bool(*key); });
  if (given == 0) table.refuse_unknown_keys_near({"species", "model", "level"});
  if (given != 1) {
    fail(R"({}: it needs one of "species", "model" and [[type.level]])", table.place());
  }
  if (table["species"]) {
    return read_built_in(table, recipe.seed_for("type", recipe.type_names.size()));
  }
  return table["model"] ? read_automatic(table, recipe) : read_given(table, recipe);
}

}  // namespace

Step read_types(const Toml& tables, Recipe& recipe) {
  std::vector<TypeMaker> makers;
  for (const Toml& table : tables.items()) {
    makers.push_back(read_type(table, recipe));
    const Toml& name =
        table["species"] && !table["name"] ? table["species"] : table.required("name");
    if (std::ranges::count(recipe.type_names, name.text()) > 0) {
      name.fail_expecting("a name that no other type has");
    }
    recipe.type_names.push_back(name.text());
    recipe.type_scales.push_back(1);
  }
  return [makers, items = tables.items(), &recipe](Growth& growth) {
    std::vector<PlantType> types(makers.size());
    std::vector<Warnings> warnings(makers.size());
    parallel_for(makers.size(), [&](std::size_t i) {
      types[i] = with_place(items[i].place(),
                            [&] { return makers[i](recipe.type_scales[i], warnings[i]); });
    });
    for (std::size_t i = 0; i < types.size(); ++i) {
      add_keys(Keys(items[i]), types[i]);
      with_place(items[i].place(), [&] { growth.world.field.add_type(std::move(types[i])); });
      std::ranges::move(warnings[i], std::back_inserter(growth.world.warnings));
    }
  };
}

}  // namespace spinney::world
