// Automatic levels of detail for a plant.

#include "core/fail.hpp"
#include "foliage/cooked_type.hpp"
#include "spinney/world/plants.hpp"
#include "world/coarser_level.hpp"
#include "world/impostor_shade.hpp"

namespace spinney {
namespace {

PlantType with_levels(const Model& model, const LevelOptions& options) {
  const Model baked = to_static(model);
  PlantType type = {.name = ModelData::of(model).name,
                    .levels = {{baked}},
                    .has_crown_normals = options.has_crown_normals};
  const LocalBounds bounds = CookedType(type).reach.bounds;
  const double size = 2.0 * bounds.radius;
  if (!(options.usual_scale > 0)) {
    fail("usual_scale is {}, but must be above 0", options.usual_scale);
  }
  const Length diameter = meters(size * options.usual_scale);
  std::vector<Length> distances = options.distances;
  if (distances.empty()) {
    distances = {3 * diameter, 7 * diameter};
    if (options.end_in_impostor) distances.push_back(16 * diameter);
  }
  if (distances.size() > 9) fail("there are {} distances, but can be at most 9", distances.size());
  const world::LevelMaker maker(baked, bounds.center, size);
  double share = 1;
  for (const Length& distance : distances) {
    if (!(distance > type.levels.back().distance && distance < meters(1e30))) {
      fail("the distances must be finite, above 0 and in rising order");
    }
    const bool is_impostor = options.end_in_impostor && &distance == &distances.back();
    share /= 3.5;
    type.levels.push_back({is_impostor ? bake_impostor(type)
                                       : maker.coarser(share, distance / options.usual_scale)
                                             .value_or(type.levels.back().model),
                           distance, is_impostor});
  }
  type.shadow_level = type.levels[1].is_impostor ? 0 : 1;
  if (options.end_in_impostor && !options.has_crown_normals) {
    type.levels.back().model = world::shaded_impostor(type, bounds.center, size);
  }
  return type;
}

}  // namespace

PlantType make_plant_type(const Model& model, const LevelOptions& options) {
  return with_place("make_plant_type", [&] { return with_levels(model, options); });
}

}  // namespace spinney
