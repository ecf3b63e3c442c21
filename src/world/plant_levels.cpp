// Automatic levels of detail for a plant.

#include "core/fail.hpp"
#include "foliage/cooked_type.hpp"
#include "geometry/simplify.hpp"
#include "spinney/world/plants.hpp"

namespace spinney {
namespace {

/// `baked` is as `to_static` makes it, and is to be seen from this distance.
Model simplified(const Model& baked, double share, double size, Length distance) {
  constexpr double error_angle = 0.0015;  // About two pixels, at 1080 lines.
  ModelData model = ModelData::of(baked);
  const ModelData::Part whole = model.meshes[0][0];
  const Geometry geometry = model.geometries[whole.geometry];
  model.geometries.clear();
  model.meshes[0].clear();
  for (std::size_t group = 0; group < geometry.groups().size(); ++group) {
    GeometryData data = extract_group(geometry, group).to_data();
    if (data.indices.empty()) continue;
    simplify(data, share, size, error_angle * distance.in_meters());
    model.meshes[0].push_back({model.geometries.size(), whole.group_surfaces[group]});
    model.geometries.emplace_back(std::move(data));
  }
  return ModelData::seal(std::move(model));
}

PlantType with_levels(const Model& model, const LevelOptions& options) {
  const Model baked = to_static(model);
  PlantType type = {.name = ModelData::of(model).name,
                    .levels = {{baked}},
                    .has_crown_normals = options.has_crown_normals};
  const double size = 2.0 * CookedType(type).reach.bounds.radius;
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
  double share = 1;
  for (const Length& distance : distances) {
    if (!(distance > type.levels.back().distance && distance < meters(1e30))) {
      fail("the distances must be finite, above 0 and in rising order");
    }
    const bool is_impostor = options.end_in_impostor && &distance == &distances.back();
    share /= 3.5;
    type.levels.push_back({is_impostor
                               ? bake_impostor(type)
                               : simplified(baked, share, size, distance / options.usual_scale),
                           distance, is_impostor});
  }
  type.shadow_level = type.levels[1].is_impostor ? 0 : 1;
  return type;
}

}  // namespace

PlantType make_plant_type(const Model& model, const LevelOptions& options) {
  return with_place("make_plant_type", [&] { return with_levels(model, options); });
}

}  // namespace spinney
