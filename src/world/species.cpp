#include "world/species.hpp"

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "spinney/world/plants.hpp"
#include "world/plant_builder.hpp"

namespace spinney {
namespace {

/// But for the first, its lengths are in heights.
struct Traits {
  void (*builder)(const world::LevelParameters&, world::PlantBuilder&);
  double height;
  Color color;
  std::vector<double> distances;   ///< Of the levels after the first.
  bool ends_in_impostors = false;  ///< Cut out, and then solid.
  double visibility = 0;           ///< 0 for no limit.
  double shadow_distance = 0;
  std::size_t shadow_level = 0;
  glm::dvec2 collider{0};  ///< Its radius and height.
};

Traits traits_of(Species species) {
  using namespace world;
  switch (species) {
    case Species::conifer:
      return {sketch_conifer, 20, {0.06f, 0.1f, 0.05f}, {2, 5, 11, 19, 48}, true, 0, 90, 3,
              {0.015, 0.8}};
    case Species::broadleaf:
      return {sketch_broadleaf, 15, {0.12f, 0.18f, 0.05f}, {3, 6.5, 13, 22, 75}, true, 0, 120, 3,
              {0.022, 0.6}};
    case Species::bush:
      return {sketch_bush, 1.8, {0.1f, 0.155f, 0.055f}, {12, 28, 60}, false, 300, 120, 2};
    case Species::grass:
      return {sketch_grass, 0.45, {0.17f, 0.23f, 0.065f}, {25, 65}, false, 180, 0, 1};
    case Species::flower:
      return {sketch_flower, 0.55, {0.85f, 0.85f, 0.8f}, {30}, false, 130, 0, 1};
    case Species::rock:
      return {sketch_rock, 1, {0.19f, 0.195f, 0.175f}, {35, 120}, false, 600, 200, 1, {0.8, 0.9}};
  }
  fail("make_plant_type: there is no species {}", static_cast<int>(species));
}

}  // namespace

PlantType make_plant_type(const BuiltInPlant& plant) {
  const Traits traits = traits_of(plant.species);
  const Length height = plant.height.value_or(meters(traits.height));
  const Color color = plant.color.value_or(traits.color);
  if (!(height >= 1_mm && height <= 1000_m) || !is_valid(color)) {
    fail("make_plant_type: the height must be from 1 mm to 1 km, and the colour not negative");
  }
  PlantType type = {
      .name = std::string(world::species_names[static_cast<std::size_t>(plant.species)]),
      .shadow_level = traits.shadow_level,
      .shadow_distance = height * traits.shadow_distance,
      .has_crown_normals = true,
      .sway = plant.species == Species::rock ? 0 : 1};
  if (traits.visibility > 0) type.visibility = height * traits.visibility;
  if (traits.collider.x > 0) {
    type.collider = {height * traits.collider.x, height * traits.collider.y};
  }
  for (std::size_t level = 0; level <= traits.distances.size(); ++level) {
    const Length distance = level > 0 ? height * traits.distances[level - 1] : 0_m;
    if (traits.ends_in_impostors && level + 1 >= traits.distances.size()) {
      // The third level is as fine as the cards' pictures, and far quicker to draw than the first.
      const PlantType coarse = {.levels = {type.levels[2]}, .has_crown_normals = true};
      const Cards cards = level == traits.distances.size() ? Cards::solid : Cards::cut_out;
      type.levels.push_back({bake_impostor(coarse, cards), distance, true});
      continue;
    }
    world::PlantBuilder builder;
    traits.builder({hash_of(plant.seed, 0), to_vector(color), static_cast<int>(level)}, builder);
    type.levels.push_back({builder.finish(height.in_meters()), distance});
  }
  return type;
}

}  // namespace spinney
