#include "foliage/cooked_type.hpp"
#include "support/fields.hpp"
#include "world/plant_builder.hpp"

namespace spinney::test {
namespace {

/// The covered share of the picture, and the mean of red and green there.
DVec3 look_of(const PlantType& type, std::size_t level, const DVec3& way) {
  Field field;
  field.add_type({.levels = {type.levels[level]}, .has_crown_normals = type.has_crown_normals});
  field.add(std::array{Plant{0, {.rotation = rotation_about({0, 1, 0}, 70_deg)}}});
  const LocalBounds bounds = CookedType(type).reach.bounds;
  Shot shot;
  put_in(shot, std::move(field));
  shot.add_light({.intensity = 6}, look_at({1, 1, 0.3}, DVec3(0)));
  shot.look(DVec3(bounds.center) + way * 100.0, bounds.center,
            {Orthographic{meters(2 * bounds.radius)}});
  shot.options.samples = 4;
  DVec3 sum(0);
  for (const Pixel pixel : shot.picture().pixels) {
    sum += DVec3(1, pixel.red, pixel.green) * (pixel.alpha / 255.0);
  }
  return {sum.x / 4096, sum.y / sum.x, sum.z / sum.x};
}

void expect_levels_alike(const PlantType& type) {
  for (const DVec3 way : {DVec3(0, 0.1, 1), DVec3(1, 0.8, -0.3)}) {
    for (std::size_t level = 1; level < type.levels.size(); ++level) {
      SCOPED_TRACE(testing::Message() << type.name << ", level " << level);
      const DVec3 ratios = look_of(type, level, way) / look_of(type, level - 1, way);
      EXPECT_NEAR(ratios.x, 1, 0.3);
      EXPECT_NEAR(ratios.y, 1, 0.25);
      EXPECT_NEAR(ratios.z, 1, 0.25);
    }
  }
}

TEST(BuiltInPlants, HaveTheirHeightAndLevelsThatGetSimpler) {
  for (int species = 0; species < 6; ++species) {
    const CookedType type(make_plant_type({static_cast<Species>(species), 3, 2_m}));
    EXPECT_NEAR(type.levels[0].parts[0].geometry->box.max.y, 2, 0.45) << species;
    for (std::size_t i = 1; i < type.levels.size(); ++i) {
      if (type.given.levels[i - 1].is_impostor) break;
      EXPECT_LT(2 * type.levels[i].triangle_count, type.levels[i - 1].triangle_count) << species;
    }
  }
  EXPECT_ERROR(make_plant_type({.height = 0_m}), "height");
}

TEST(BuiltInPlants, LookAlikeFromOneLevelToTheNext) {
  for (const Species species :
       {Species::conifer, Species::broadleaf, Species::bush, Species::rock}) {
    expect_levels_alike(make_plant_type({species}));
  }
}

TEST(AutomaticLevels, ThinLeavesWithoutBaringTheTreeAndEndInAnImpostor) {
  const PlantType type = make_plant_type(make_plant_type({Species::bush}).levels[0].model,
                                         {.has_crown_normals = true});
  const CookedType cooked(type);
  ASSERT_EQ(cooked.levels.size(), 4);
  EXPECT_LT(8 * cooked.levels[2].triangle_count, cooked.levels[0].triangle_count);
  EXPECT_TRUE(type.levels[3].is_impostor);
  expect_levels_alike(type);
}

TEST(AutomaticLevels, SimplifyASurfaceAtTheDistancesGiven) {
  const Model ring =
      world::model_of(make_torus({.radial_segments = 40, .tubular_segments = 80}).to_data(),
                      {.base_color = {0.6f, 0.3f, 0.1f}});
  const PlantType type = make_plant_type(ring, {{10_m, 40_m}, false});
  EXPECT_EQ(type.levels.at(2).distance, 40_m);
  EXPECT_LT(CookedType(type).levels[2].triangle_count, 6400 / 8);
  expect_levels_alike(type);
  expect_levels_alike(make_plant_type(world::model_of(make_sphere(1_m).to_data(), {})));
  EXPECT_ERROR(make_plant_type(ring, {{10_m, 5_m}}), "rising order");
}

}  // namespace
}  // namespace spinney::test
