#pragma once

#include <filesystem>
#include <string_view>

#include "spinney/formats/load_model.hpp"
#include "spinney/world/world.hpp"

namespace spinney {

/// Follows a TOML recipe (docs/recipes.md). `options` are for the models that it names, and give
/// the threads. Throws an error with the file, the line, the key and what was expected.
[[nodiscard]] World grow_world(const std::filesystem::path& recipe,
                               const LoadOptions& options = {});

/// For a recipe in memory. `name` is for messages, and the files that it names are beside it.
[[nodiscard]] World grow_world_from_text(std::string_view recipe, const std::filesystem::path& name,
                                         const LoadOptions& options = {});

struct PlantListOptions {
  std::optional<std::size_t> type{};  ///< For rows that name none.
  /// y or z, for columns called x, y and z. Without it, the one of the two that varies less.
  std::optional<Axis> up{};
  /// Taken off each place, to bring map coordinates to the terrain. In the file's own two axes.
  glm::dvec2 origin{0};
  bool stand_on_ground = false;  ///< Whatever height a row has. Rows without one always do.
};

/// Adds the plants of a CSV file, as docs/recipes.md describes it. Returns warnings. Throws an
/// error with the file and the line, and then adds none.
std::vector<std::string> add_plant_list(Field& field, const std::filesystem::path& path,
                                        const PlantListOptions& options = {});

/// Makes each mesh of the model a type, with automatic levels, and each of its nodes and instances
/// a plant.
void add_model_as_plants(Field& field, const Model& model);

}  // namespace spinney
