// Plants made as artists make them: cut-out leaf cards, and blades that take their colour from an
// atlas.

#include <numbers>
#include <set>

#include "assets/cooked_texture.hpp"
#include "core/srgb.hpp"
#include "foliage/cooked_type.hpp"
#include "support/fields.hpp"
#include "support/real_plants.hpp"

namespace spinney::test {
namespace {

struct Appearance {
  double coverage = 0;  ///< In square metres.
  double width = 0;     ///< In metres.
  DVec3 color{0};       ///< Linear.
};

/// From the side, at any distance, in a picture where the plant's height is about this many pixels.
Appearance appearance_of(Shot& shot, double height, double distance, int pixels) {
  constexpr int views = 3;
  Appearance mean;
  const double pixel = 1.4 * height / pixels;
  shot.options.size = {pixels, pixels};
  for (int view = 0; view < views; ++view) {
    const DVec3 middle(0, height / 2, 0);
    shot.look(middle + direction_at(17_deg + 120_deg * view, 5_deg) * distance, middle,
              {Orthographic{meters(1.4 * height)}});
    const Image picture = shot.picture();
    std::set<int> columns;
    for (int i = 0; i < pixels * pixels; ++i) {
      const Pixel own = picture.at(i % pixels, i / pixels);
      const double area = own.alpha / 255.0 * pixel * pixel / views;
      mean.coverage += area;
      mean.color += DVec3(linear_from_srgb(static_cast<float>(own.red) / 255),
                          linear_from_srgb(static_cast<float>(own.green) / 255),
                          linear_from_srgb(static_cast<float>(own.blue) / 255)) *
                    area;
      if (own.alpha > 0) columns.insert(i % pixels);
    }
    mean.width += static_cast<double>(columns.size()) * pixel / views;
  }
  mean.color /= mean.coverage;
  return mean;
}

Shot shot_of(PlantType type, float ambient = 3) {
  type.fade = 0;
  Field field;
  field.add(std::array{Plant{field.add_type(std::move(type))}});
  Shot shot;
  put_in(shot, std::move(field));
  shot.add_light({.type = LightType::ambient, .intensity = ambient});
  shot.options.samples = 4;
  return shot;
}

void expect_alike_at_each_switch(const PlantType& type, double height) {
  Shot shot = shot_of(type);
  for (std::size_t level = 1; level < type.levels.size(); ++level) {
    SCOPED_TRACE(level);
    const double distance = type.levels[level].distance.in_meters();
    const Appearance before = appearance_of(shot, height, 0.9 * distance, 96);
    const Appearance after = appearance_of(shot, height, 1.1 * distance, 96);
    EXPECT_NEAR(after.coverage / before.coverage, 1, 0.1);
    EXPECT_LT(after.width / before.width, 1.1);
    EXPECT_LT(glm::distance(glm::normalize(after.color), glm::normalize(before.color)), 0.05);
    // An impostor's brightness is matched with shadows, which the next test has.
    if (type.levels[level].is_impostor) continue;
    EXPECT_NEAR(glm::length(after.color) / glm::length(before.color), 1, 0.1);
  }
}

TEST(RealPlants, KeepTheirCoverageWidthAndColourFromLevelToLevelAndGetFarSimpler) {
  const PlantType tree = make_plant_type(card_tree());
  expect_alike_at_each_switch(tree, card_tree_height);
  const CookedType cooked(tree);
  EXPECT_LT(100 * cooked.levels[1].triangle_count, 40 * cooked.levels[0].triangle_count);
  EXPECT_LT(100 * cooked.levels[2].triangle_count, 15 * cooked.levels[0].triangle_count);

  const PlantType grass = make_plant_type(atlas_grass());
  expect_alike_at_each_switch(grass, 1);
  EXPECT_LT(4 * CookedType(grass).levels[2].triangle_count,
            CookedType(grass).levels[0].triangle_count);
}

TEST(RealPlants, KeepLeavesThatHaveAFaceForEachSideAndSwayThem) {
  GeometryData leaves;
  for (std::uint32_t i = 0; i < 5; ++i) {
    const Vec3 out = direction_at(72_deg * i, 0_deg);
    const Vec3 side = 0.2f * glm::cross(out, Vec3(0, 1, 0));
    const Vec3 middle = 0.3f * out + Vec3(0, 0.6f, 0);
    leaves.positions.insert(leaves.positions.end(),
                            {0.1f * out, middle - side, middle + side, 0.6f * out + Vec3(0, 1, 0)});
    for (const std::uint32_t corner : {0u, 1u, 2u, 1u, 3u, 2u, 0u, 2u, 1u, 1u, 2u, 3u}) {
      leaves.indices.push_back(4 * i + corner);
    }
  }
  const PlantType bush =
      make_plant_type(model_of(Geometry(std::move(leaves)), {.base_color = {0.1f, 0.5f, 0.1f}}),
                      {.end_in_impostor = false});
  expect_alike_at_each_switch(bush, 1);
  EXPECT_GT(CookedType(bush).lean, 0);
}

TEST(RealPlants, AreAsBrightInTheSunAsImpostorsAsTheyWereAsMeshes) {
  const PlantType tree = make_plant_type(card_tree());
  Shot shot = shot_of(tree, 1.5);
  const Entity sun = shot.add_light({.intensity = 4, .cast_shadow = true, .shadow = {.size = 64}});
  const double distance = tree.levels.back().distance.in_meters();
  glm::dvec2 greens(0);
  for (const Angle azimuth : {0_deg, 170_deg}) {
    shot.scene.set_transform(sun, look_at(direction_at(azimuth, 40_deg), DVec3(0)));
    greens += glm::dvec2(appearance_of(shot, card_tree_height, 0.9 * distance, 64).color.g,
                         appearance_of(shot, card_tree_height, 1.1 * distance, 64).color.g);
  }
  EXPECT_NEAR(greens[1] / greens[0], 1, 0.1);
}

TEST(RealPlants, KeepTheirCoverageAndColourThroughTheMips) {
  for (const auto& [model, height] :
       {std::pair(card_tree(), card_tree_height), std::pair(atlas_grass(), 1.0)}) {
    Shot shot = shot_of({.levels = {{model}}});
    const Appearance near = appearance_of(shot, height, 50, 256);
    for (const int pixels : {96, 48, 24}) {
      SCOPED_TRACE(testing::Message() << height << " m in " << pixels << " pixels");
      const Appearance far = appearance_of(shot, height, 50, pixels);
      EXPECT_NEAR(far.coverage / near.coverage, 1, 0.1);
      EXPECT_LT(glm::distance(far.color, near.color), 0.08 * glm::length(near.color));
    }
  }
}

TEST(RealPlants, LetLightThroughTheirLeavesInTheirOwnColourButNotThroughWood) {
  const auto backlit = [](const Model& model, double translucency, Quality quality) {
    Field field;
    field.add(std::array{Plant{field.add_type({.levels = {{model}}, .translucency = translucency}),
                               {{0, -0.5, 0}},
                               {1, 0.5f, 0}}});
    Shot shot;
    put_in(shot, std::move(field));
    shot.add_light({.intensity = std::numbers::pi_v<float>}, look_at({0, 0, -1}, DVec3(0)));
    shot.options.quality = quality;
    shot.options.size = {16, 16};
    shot.options.tracing.paths = 4;
    return shot.center();
  };
  const Material green = {.base_color = {0.4f, 0.8f, 0.4f}, .roughness = 1, .side = Side::both};
  const Model sheet = model_of(make_plane({1_m, 2_m}), green);
  for (const Quality quality : {Quality::fast, Quality::best}) {
    const Pixel leaf = backlit(sheet, 0.5, quality);
    // Half of 0.4, less the 4% that the surface reflects.
    EXPECT_NEAR(leaf.red, srgb_level(0.192f), 2);
    EXPECT_NEAR(leaf.green, srgb_level(0.192f), 2);
    EXPECT_EQ(leaf.blue, 0);
  }
  EXPECT_EQ(backlit(sheet, 0, Quality::fast).green, 0);
  EXPECT_EQ(backlit(model_of(make_sphere(0.9_m), green), 0.5, Quality::fast).green, 0);
}

TEST(RealPlants, SwayUnlessTheyAreRocksOrAreToldNotTo) {
  const auto lean_of = [](const Model& model, std::optional<double> sway = {}) {
    return CookedType({.levels = {{model}}, .sway = sway}).lean;
  };
  const Model rock = model_of(make_sphere(1_m), {.side = Side::both});
  EXPECT_GT(lean_of(atlas_grass()), 2 * lean_of(card_tree()));
  EXPECT_GT(lean_of(card_tree()), 0.1);
  EXPECT_EQ(lean_of(card_tree(), 0), 0);
  EXPECT_EQ(lean_of(rock), 0);
  GeometryData clump;
  for (const float x : {-4.0f, 0.0f, 4.0f}) {
    for (const Vec3& size : {Vec3(0.3f, 4, 0.3f), Vec3(3, 2, 3)}) {
      const GeometryData box = make_box(1_m).to_data();
      for (const std::uint32_t index : box.indices) {
        clump.positions.push_back(box.positions[index] * size + Vec3(x, size.x > 1 ? 3 : 2, 0));
      }
    }
  }
  EXPECT_GT(lean_of(model_of(Geometry(std::move(clump)), {})), 0);
  EXPECT_GT(lean_of(rock, 1), 0);
  EXPECT_EQ(CookedType(make_plant_type({Species::rock})).lean, 0);
  EXPECT_ERROR(lean_of(rock, -1), "sway is -1");
}

TEST(RealPlants, HaveEachTextureStoredAndLoadedOnce) {
  Field field;
  field.add_type(make_plant_type(card_tree(), {.end_in_impostor = false}));
  field.add_type({.levels = {{card_tree(2)}}, .sway = 2, .translucency = 0.5, .anisotropy = 2});
  const ScratchFolder folder;
  save_world(folder.path(), field);
  const auto is_picture = [](const std::filesystem::directory_entry& entry) {
    return entry.path().extension() == ".png";
  };
  EXPECT_EQ(std::ranges::count_if(std::filesystem::directory_iterator(folder.path() / "models"),
                                  is_picture),
            1);
  const Texture leaf = ModelData::of(card_tree()).textures.at(0);
  for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "models")) {
    EXPECT_LT(entry.file_size(), 4 * leaf.size().area()) << entry.path();
  }

  const World world = load_world(folder.path());
  const auto texture_of = [&](std::size_t type, std::size_t level) {
    return ModelData::of(world.field.type(type).levels.at(level).model).textures.at(0);
  };
  EXPECT_EQ(texture_of(0, 0).to_image(), leaf.to_image());
  EXPECT_EQ(&CookedTexture::of(texture_of(0, 2)), &CookedTexture::of(texture_of(1, 0)));
  const std::deque<CookedType> first = {CookedType(world.field.type(1))};
  EXPECT_EQ(&CookedTexture::of(CookedType(world.field.type(1), first).drawn_textures.at(0).texture),
            &CookedTexture::of(first[0].drawn_textures.at(0).texture));
  EXPECT_EQ(world.field.type(1).sway, 2);
  EXPECT_EQ(world.field.type(1).translucency, 0.5);
  EXPECT_EQ(world.field.type(1).anisotropy, 2);
}

}  // namespace
}  // namespace spinney::test
