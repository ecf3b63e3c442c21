#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "spinney/core/color.hpp"
#include "spinney/foliage/plant_type.hpp"

// Each throws for a value out of range. Change what they return as you like, before
// `Field::add_type`.

namespace spinney {

enum class Species : std::uint8_t { conifer, broadleaf, bush, grass, flower, rock };

struct BuiltInPlant {
  Species species = Species::conifer;
  std::uint32_t seed = 0;
  std::optional<Length> height{};  ///< Without one, what is usual for the species.
  std::optional<Color> color{};    ///< Of its leaves, petals or stone.
};

/// With levels, distances and a collider that suit it.
[[nodiscard]] PlantType make_plant_type(const BuiltInPlant& plant);

struct LevelOptions {
  /// Where each level after the first starts. Without any, they follow the model's size.
  std::vector<Length> distances{};
  bool end_in_impostor = true;
  bool has_crown_normals = false;  ///< As in `PlantType`. The impostor is baked by it.
  double usual_scale = 1;          ///< Of its plants. Distances are not scaled plant by plant.
};

/// The model, and then simpler ones: surfaces lose edges, and leaves get fewer and larger.
[[nodiscard]] PlantType make_plant_type(const Model& model, const LevelOptions& options = {});

enum class Cards : std::uint8_t {
  cut_out,  ///< By their alpha. They are good up to about 130 pixels.
  /// Opaque polygons with about the plant's outline. They are far quicker to draw, and good up to
  /// about 25 pixels.
  solid,
};

/// Cards that show the type's first level from 17 directions, with its colours and normals, for a
/// `PlantLevel` that `is_impostor`.
[[nodiscard]] Model bake_impostor(const PlantType& type, Cards cards = Cards::cut_out);

}  // namespace spinney
