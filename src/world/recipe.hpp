#pragma once

#include <functional>

#include "spinney/world/grow.hpp"
#include "world/keys.hpp"

// A recipe is read whole before anything is grown, so that a mistake is told at once. Reading a
// table gives the work that it asks for.

namespace spinney::world {

struct Recipe {
  std::filesystem::path file;
  const LoadOptions& loading;
  std::uint32_t seed = 0;
  std::vector<std::string> type_names{};
  /// For each type, 1 or the largest mean scale that it is sown at. Its usual distances grow by
  /// that.
  std::vector<double> type_scales{};
  std::vector<std::string> layer_names{};  ///< Empty for a layer that has none.

  /// What the world may take while it grows.
  [[nodiscard]] std::uint64_t max_bytes() const;
  /// Throws if there is no such file.
  [[nodiscard]] std::filesystem::path path_of(const Toml& name) const;
  /// From names, or numbers from 0.
  [[nodiscard]] std::vector<std::size_t> layers_in(const Toml& list) const;
  /// The seed of the table with this number among those of its kind.
  [[nodiscard]] std::uint32_t seed_for(std::string_view kind, std::size_t number) const;
};

/// A world that is being grown.
struct Growth {
  World world;
  Rectangle terrain{};
  double expected_plants = 0;
};

using Step = std::function<void(Growth&)>;

// (recipe_terrain.cpp)
[[nodiscard]] Step read_terrain(const Toml& table, const Recipe& recipe);
/// Those of "layer", and then of "paint". Fills `layer_names`.
[[nodiscard]] Step read_layers(const Toml& root, Recipe& recipe);

/// Adds the layers that it lays to `painted` (recipe_paint.cpp).
[[nodiscard]] Step read_paint(const Toml& table, const Recipe& recipe,
                              std::set<std::size_t>& painted);

/// Fills `type_names` (recipe_types.cpp).
[[nodiscard]] Step read_types(const Toml& tables, Recipe& recipe);

/// Those of "scatter", "list", "meadow" and "clearing", in that order, but lists first if a
/// scatter keeps a distance from other plants (recipe_plants.cpp).
/// `estimates` gets steps that need only the terrain, and throw if the plants will not fit in
/// memory.
[[nodiscard]] std::vector<Step> read_plantings(const Toml& root, Recipe& recipe,
                                               std::vector<Step>& estimates);

/// Whether a key is true. Absent ones are not.
[[nodiscard]] inline bool is_set(const Toml& value) { return value && value.flag(); }

}  // namespace spinney::world
