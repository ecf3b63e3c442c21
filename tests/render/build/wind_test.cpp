#include "support/fields.hpp"

namespace spinney::test {
namespace {

constexpr Wind gale = {.direction = 270_deg, .strength = 25, .gusts = 0.6};

/// One card 1 m high, with its foot at the bottom of the first view.
Field& put_card_in(Shot& shot, const Transform& place = {}) {
  Field field;
  field.add(std::array{Plant{field.add_type({.levels = {{card()}}, .sway = 1}), place}});
  shot.options.size = {200, 200};
  return put_in(shot, std::move(field), {{0, -0.5, 0}});
}

/// The mean x, in metres, of what covers a row of the first view.
double middle_at(const Raster<std::uint32_t>& ids, double y) {
  double sum = 0;
  double count = 0;
  for (int x = 0; x < 200; ++x) {
    if (ids.at(x, static_cast<int>(100 - 100 * y)) == 0) continue;
    sum += (x + 0.5) / 100 - 1;
    ++count;
  }
  return sum / count;
}

Shot windy_wood() {
  Shot shot;
  Field& field = put_in(shot, make_small_wood());
  PlantType baked = {.levels = {{card({0, 1, 1}, 2)}}, .sway = 4};
  baked.levels.push_back({bake_impostor(baked), 25_m, true});
  field.paint(field.add_type(baked), Disc{{0, 0}, 30_m}, {.scale = {0.5, 3}, .tilt = 40_deg});
  field.set_wind({.direction = 40_deg, .strength = 40});
  field.set_time(3.7_s);
  shot.add_light({.intensity = 3, .cast_shadow = true}, look_at({1, 1, 0.5}, DVec3(0)));
  shot.look({5, 12, 30}, DVec3(0));
  shot.options.size = {200, 150};
  return shot;
}

TEST(Wind, BendsAPlantDownwindAboutItsFootHoweverItIsTurned) {
  for (const Transform& place :
       {Transform(), Transform{.rotation = rotation_about({0, 1, 0}, 180_deg)},
        Transform{.scale = {-1, 1, 1}}}) {
    Shot shot;
    Field& field = put_card_in(shot, place);
    EXPECT_NEAR(middle_at(shot.surfaces().ids, 0.4), 0, 0.01);
    const double downwind = -direction_at(gale.direction, 0_deg).x;
    ASSERT_NEAR(std::abs(downwind), 1, 1e-9);
    field.set_wind(gale);
    std::vector<double> leans;
    for (int moment = 0; moment < 12; ++moment) {
      field.set_time(0.37_s * moment);
      const Surfaces surfaces = shot.surfaces();
      EXPECT_NEAR(middle_at(surfaces.ids, -0.48), 0, 0.015);
      leans.push_back(middle_at(surfaces.ids, 0.4) * downwind);
    }
    EXPECT_GT(std::ranges::min(leans), 0);
    EXPECT_GT(std::ranges::max(leans), std::ranges::min(leans) + 0.05);
  }
}

TEST(Wind, IsAPureFunctionOfTimeWhichProcessAdvances) {
  Shot shot;
  Field& field = put_card_in(shot);
  field.set_wind(gale);
  field.set_time(1e7_s);
  const Image later = shot.picture();
  field.set_time(1e7_s - 0.25_s);
  EXPECT_NE(shot.picture(), later);
  Engine({1}).process(shot.scene, shot.assets, {.elapsed = 0.25_s});
  EXPECT_EQ(shot.picture(), later);
  EXPECT_ERROR(field.set_wind({.strength = 41}), "from 0 to 40");
  EXPECT_ERROR(field.set_wind({.gusts = NAN}), "gusts");
}

TEST(Wind, NeverBendsAPlantOutOfTheBoundsThatCullIt) {
  Shot shot = windy_wood();
  EXPECT_EQ(shot.draw_counting(false).picture, shot.draw_counting(true).picture);
  const Surfaces surfaces = shot.surfaces();
  for_each_instruction_set([&] { EXPECT_EQ(shot.surfaces().ids, surfaces.ids); });

  // Upright, the card and its whole tree are beside the view.
  Shot beside;
  Field& field = put_card_in(beside, {{-1.52 * -direction_at(gale.direction, 0_deg).x, 0, 0}});
  EXPECT_EQ(std::ranges::count(beside.surfaces().ids.pixels, 0u), 200 * 200);
  field.set_wind({.direction = gale.direction, .strength = 40, .gusts = 0});
  EXPECT_LT(std::ranges::count(beside.surfaces().ids.pixels, 0u), 200 * 200);
}

TEST(Wind, MovesShadowsWithPlantsInEveryQuality) {
  Shot shot;
  Field& field = put_card_in(shot);
  field.set_wind({.direction = gale.direction, .strength = 40, .gusts = 0});
  field.set_time(0.55_s);
  const double lean = middle_at(shot.surfaces().ids, 0.3);
  ASSERT_GT(std::abs(lean), 0.08);
  // The shadow falls 1.2 m to the right of the card, on a wall behind it.
  create_mesh(shot.scene, shot.assets.geometries.add(make_plane({6_m, 6_m})),
              shot.assets.materials.add({.roughness = 1}), {"wall", {{0, 0, -2}}},
              {.receive_shadow = true});
  shot.add_light({.intensity = 2, .cast_shadow = true}, look_at({-1.2, 0, 2}, DVec3(0)));
  shot.look({1.2, 0, 4}, {1.2, 0, 0}, {Orthographic{2_m}});
  shot.options.tracing = {.paths = 1};
  for (const Quality quality : {Quality::fast, Quality::good, Quality::best}) {
    shot.options.quality = quality;
    const Image picture = shot.picture();
    Raster<std::uint32_t> is_dark = {picture.size, {}};
    for (const Pixel pixel : picture.pixels) is_dark.pixels.push_back(pixel.green < 110 ? 1 : 0);
    EXPECT_NEAR(middle_at(is_dark, 0.3), lean, 0.035) << static_cast<int>(quality);
  }
}

TEST(Wind, ShowsInTheFlowOfStoredPlantsAndOfMeadows) {
  for (const bool is_meadow : {false, true}) {
    Shot shot;
    Field made;
    set_ground(made, {-4, -4}, 9, [](int, int) { return 0; });
    made.add_type({.levels = {{card({1, 1, 1}, 0.5)}}, .visibility = 20_m, .sway = 1});
    const Scatter scatter = {.density = 2, .spin = 0_deg};
    if (is_meadow) {
      made.add_meadow(0, scatter);
    } else {
      made.paint(0, Disc{{0, 0}, 3_m}, scatter);
    }
    Field& field = put_in(shot, std::move(made));
    shot.look({0, 1.5, 4}, {0, 0.25, 0}, {Orthographic{2_m}});
    shot.options.size = {200, 200};
    field.set_wind(gale);
    field.set_time(1_s);
    const Snapshot later = shot.snapshot();
    const Surfaces after = shot.surfaces();
    field.set_time(0.8_s);
    shot.options.flow_to = later;
    const Rendering before =
        shot.outputs({Output::flow, Output::occlusion, Output::ids, Output::depth});

    // A card is flat, so where flow leads, the depth is nearly that of where it started.
    int moved = 0;
    int followed = 0;
    for (int i = 0; i < 200 * 200; ++i) {
      const glm::ivec2 from(i % 200, i / 200);
      const Vec2 flow = before.flow.at(from.x, from.y);
      const glm::ivec2 to = glm::clamp(from + glm::ivec2(glm::round(flow)), 0, 199);
      if (glm::length(flow) < 2 || before.occlusion.at(from.x, from.y) != 0) continue;
      ++moved;
      followed += std::abs(after.depth.at(to.x, to.y) - before.depth.at(from.x, from.y)) < 0.06f &&
                          after.ids.at(to.x, to.y) == before.ids.at(from.x, from.y)
                      ? 1
                      : 0;
    }
    EXPECT_GT(moved, 2000) << is_meadow;
    EXPECT_GT(followed, 0.97 * moved) << is_meadow;
  }
}

}  // namespace
}  // namespace spinney::test
