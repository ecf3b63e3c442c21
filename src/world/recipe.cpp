#include "world/recipe.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/system/read_file.hpp"
#include "foliage/grid.hpp"
#include "spinney/core/resources.hpp"

namespace spinney {
namespace world {
namespace {

/// Lifts the cameras whose heights are above the ground.
Step read_camera_heights(const Toml& tables, const Recipe& recipe) {
  std::vector<bool> are_lifted;
  for (const Toml& table : tables.items()) are_lifted.push_back(is_set(table["above_ground"]));
  return [are_lifted, items = tables.items(), &recipe](Growth& growth) {
    for (std::size_t i = 0; i < are_lifted.size(); ++i) {
      if (!are_lifted[i]) continue;
      WorldCamera& camera = growth.world.setting.cameras[i];
      for (const std::string& part : lift_above_ground(camera, growth.world.field)) {
        growth.world.warnings.push_back(
            one_line(fmt::format("{}: {}: its {} has no ground under it, and so is not lifted",
                                 recipe.file.string(), items[i].place(), part)));
      }
    }
  };
}

World grow(const Toml& root, Recipe recipe) {
  if (root["spinney_world"]) fail("this is the manifest of a world, and not a recipe");
  Keys(root).add("seed", recipe.seed);
  std::vector<Step> steps = {read_terrain(root["terrain"], recipe), read_layers(root, recipe),
                             read_types(root["type"], recipe)};
  std::vector<Step> estimates;
  std::ranges::move(read_plantings(root, recipe, estimates), std::back_inserter(steps));
  steps.insert(steps.begin() + 1, estimates.begin(), estimates.end());
  Setting setting = read_setting(root, recipe.seed);
  steps.push_back(read_camera_heights(root["camera"], recipe));
  root.refuse_unknown_keys();

  Growth growth = {{.setting = std::move(setting)}};
  for (const Step& step : steps) step(growth);
  if (growth.world.field.usage().regions == 0) {
    fail("it grows nothing: a recipe needs a [terrain] or a [[list]]");
  }
  return std::move(growth.world);
}

}  // namespace

std::filesystem::path Recipe::path_of(const Toml& name) const {
  const std::filesystem::path folder = file.parent_path();
  std::string text = name.text();
  if (std::error_code ignored; !std::filesystem::exists(folder / text, ignored)) {
    std::ranges::replace(text, '\\', '/');
  }
  if (std::error_code ignored; !std::filesystem::exists(folder / text, ignored)) {
    fail(ErrorKind::missing_file, "{}: there is no file {}", name.place(),
         (folder / name.text()).string());
  }
  return folder / text;
}

std::uint64_t Recipe::max_bytes() const {
  return loading.limits.memory_bytes.value_or(usable_memory());
}

std::vector<std::size_t> Recipe::layers_in(const Toml& list) const {
  std::vector<std::string_view> named(layer_names.begin(), layer_names.end());
  std::erase(named, std::string_view());
  std::vector<std::size_t> layers;
  for (const Toml& item : list.items()) {
    if (!item.is_text()) {
      layers.push_back(layer_number(item, layer_names.size()));
      continue;
    }
    if (named.empty()) fail("{}: no [[layer]] has a name", item.place());
    const auto found = std::ranges::find(layer_names, named[item.choice(named)]);
    layers.push_back(static_cast<std::size_t>(found - layer_names.begin()));
  }
  return layers;
}

std::uint32_t Recipe::seed_for(std::string_view kind, std::size_t number) const {
  return static_cast<std::uint32_t>(hash_of(seed, kind[0], static_cast<std::int64_t>(number)));
}

}  // namespace world

World grow_world_from_text(std::string_view recipe, const std::filesystem::path& name,
                           const LoadOptions& options) {
  World grown;
  Workers(options.threads).run([&] {
    grown = with_file(name.string(),
                      [&] { return world::grow(world::Toml::parse(recipe), {name, options}); });
  });
  return grown;
}

World grow_world(const std::filesystem::path& recipe, const LoadOptions& options) {
  const SharedBytes file = with_file(recipe.string(), [&] { return read_file(recipe); });
  return grow_world_from_text(as_text(file.bytes), recipe, options);
}

}  // namespace spinney
