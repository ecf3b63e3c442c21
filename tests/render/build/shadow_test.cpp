#include "render/build/list_builder.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

constexpr MeshRenderer casts = {.cast_shadow = true};
constexpr MeshRenderer receives = {.receive_shadow = true};
constexpr MeshRenderer both = {.cast_shadow = true, .receive_shadow = true};

MeshId flag(Shot& shot, Entity node, const MeshRenderer& renderer) {
  const MeshId mesh = shot.scene.meshes(node).at(0);
  shot.scene.set_mesh_renderer(mesh, renderer);
  return mesh;
}

/// A wall that a sun lights from the left, so that what is at x = -3 and z = 3, out of view, shades
/// its middle.
class Wall : public testing::Test {
 protected:
  [[nodiscard]] bool is_shaded() { return shot.center().red == 0; }

  Shot shot;
  MeshId wall = flag(shot, shot.add_wall({}), receives);
  Entity sun =
      shot.add_light({.intensity = 3, .cast_shadow = true}, look_at({-1, 0, 1}, {0, 0, 0}));
  Transform in_the_way = {{-3, 0, 3}};
};

TEST_F(Wall, IsShadedOnlyIfCasterReceiverLightAndPictureAllAsk) {
  const Entity box = shot.add(make_box(0.5_m), {}, in_the_way);
  EXPECT_EQ(shot.scene.mesh_renderer(shot.scene.meshes(box).at(0)),
            (MeshRenderer{true, false, false}));
  EXPECT_FALSE(is_shaded());
  flag(shot, box, casts);
  EXPECT_TRUE(is_shaded());
  EXPECT_GT(shot.pixel_at(0.7, 0).red, 100);

  shot.options.shadows = false;
  EXPECT_FALSE(is_shaded());
  shot.options.shadows = true;
  shot.scene.set_mesh_renderer(wall, {});
  EXPECT_FALSE(is_shaded());
  shot.scene.set_mesh_renderer(wall, receives);
  shot.scene.set_light(sun, {.intensity = 3});
  EXPECT_FALSE(is_shaded());
}

TEST_F(Wall, IsShadedByInstancesAndBatchesOnceTheyAsk) {
  const Entity instanced = shot.add(make_box(), {}, std::vector{Affine(to_matrix(in_the_way))});
  EXPECT_FALSE(is_shaded());
  const Mesh mesh = shot.scene.mesh(flag(shot, instanced, casts));
  EXPECT_TRUE(is_shaded());
  shot.scene.destroy(instanced);

  const Entity batched = shot.scene.create();
  BatchedMesh& batch = *shot.scene.batch(shot.scene.add_batch(mesh.material, batched));
  batch.set_matrix(batch.add_instance(mesh.geometry), in_the_way);
  EXPECT_FALSE(is_shaded());
  flag(shot, batched, casts);
  EXPECT_TRUE(is_shaded());
  batch.custom_sort = [](std::vector<BatchItem>&) {};
  EXPECT_TRUE(is_shaded());
  batch.set_visible(0, false);
  EXPECT_FALSE(is_shaded());
}

TEST_F(Wall, IsShadedByEitherSideOfWhatAMaskLeaves) {
  const Image halves{{2, 1}, {{255, 255, 255, 0}, {255, 255, 255, 255}}};
  const TextureMap map = shot.add_map(halves, ColorSpace::srgb, {.magnify = Filter::nearest});
  for (const Side side : {Side::front, Side::back}) {
    const Entity card =
        shot.add(make_plane(), {.alpha_mode = AlphaMode::mask, .side = side, .base_color_map = map},
                 in_the_way);
    flag(shot, card, casts);
    EXPECT_GT(shot.pixel_at(-0.25, 0).red, 100);
    EXPECT_EQ(shot.pixel_at(0.25, 0).red, 0);
    shot.scene.destroy(card);
  }
}

TEST_F(Wall, IsShadedGroupByGroupAndByBlendedSurfacesFromHalfAlpha) {
  const MeshId box = flag(shot, shot.add(make_box(), {}, in_the_way), casts);
  std::vector list(6, shot.assets.materials.add(unlit({}, 0.4f)));
  shot.scene.set_materials(box, list);
  EXPECT_FALSE(is_shaded());
  list[4] = shot.assets.materials.add(unlit({}, 0.6f));
  shot.scene.set_materials(box, list);
  EXPECT_EQ(shot.pixel_at(0.5, 0).red, 0);
  EXPECT_GT(shot.pixel_at(-0.5, 0).red, 100);
}

TEST_F(Wall, IsNotShadedByAHiddenLevelAndIsByAMorphedShape) {
  const Entity level = shot.add(make_box(), {}, in_the_way);
  flag(shot, level, casts);
  Lod lod;
  lod.add_level({level, 0_m});
  lod.add_level({shot.scene.create(), 1_m});
  shot.scene.set_lod(shot.scene.create(), lod);
  EXPECT_FALSE(is_shaded());

  const Geometry sheet({.positions = {{-1, 9, 0}, {1, 9, 0}, {0, 11, 0}},
                        .morph_targets = {{"", std::vector(3, Vec3(0, -10, 0))}}});
  const MeshId mesh = flag(shot, shot.add(sheet, {}, in_the_way), casts);
  EXPECT_FALSE(is_shaded());
  shot.scene.set_morph_weights(mesh, std::array{1.0f});
  EXPECT_TRUE(is_shaded());
}

TEST_F(Wall, HasAShadowWithASoftEdge) {
  flag(shot, shot.add(make_plane(), {}, in_the_way), casts);
  shot.scene.set_light(sun, {.intensity = 3, .cast_shadow = true, .shadow = {.size = 16}});
  const Image picture = shot.picture();
  int partly_lit = 0;
  for (int y = 0; y < 32; ++y) {
    EXPECT_GE(picture.at(32, y).red, picture.at(32, y + 1).red);
    partly_lit += int{picture.at(32, y).red > 0 && picture.at(32, y).red < picture.at(32, 0).red};
  }
  EXPECT_GE(partly_lit, 8);
}

TEST_F(Wall, FollowsALightThatFollowsItsTarget) {
  flag(shot, shot.add(make_box(0.5_m), {}, {{3, 0, 3}}), casts);
  const Entity target = shot.scene.create({}, {{-2, 0, 0}});
  shot.scene.set_light_target(sun, target);
  EXPECT_TRUE(is_shaded());
  shot.scene.destroy(target);
  EXPECT_FALSE(shot.scene.light_target(sun) || is_shaded());
}

/// Things on a wide floor, with a light of each type in turn. Rays say what should be in shadow.
class Yard : public testing::TestWithParam<std::tuple<LightType, Angle, double>> {
 protected:
  Yard() {
    Random random(4);
    const auto [type, cone, offset] = GetParam();
    const DVec3 origin(offset, 0, -offset);
    flag(shot,
         shot.add(make_plane({600_m, 600_m}), {}, {origin, rotation_about({1, 0, 0}, -90_deg)}),
         both);
    for (int i = 0; i < 30; ++i) {
      const DVec3 place = DVec3(random.in_cube(i < 20 ? 6 : 30)) * DVec3(1, 0, 1) + DVec3(0, 1, 0);
      flag(shot,
           shot.add(make_box(), {}, {origin + place, random.rotation(), Vec3(i < 20 ? 1 : 3)}),
           both);
    }
    light = look_at(origin + DVec3(2, 4, 1), origin + DVec3(-1, 0, -1));
    shot.add_light({.type = type,
                    .intensity = 1e6,
                    .inner_cone = cone,
                    .outer_cone = cone,
                    .cast_shadow = true},
                   light);
    shot.options.size = {96, 64};
    shot.look(origin + DVec3(1, 3, 9), origin, {Perspective{60_deg}});
  }

  /// Empty where the light does not reach, or only grazes.
  std::optional<bool> is_blocked(int x, int y) {
    const auto [type, cone, offset] = GetParam();
    const std::vector<RayHit> seen =
        raycast(shot.scene, shot.assets,
                ray_through(std::get<Viewpoint>(shot.options.camera), shot.options.size, x, y));
    if (seen.empty()) return std::nullopt;
    const DVec3 axis = to_matrix(light)[2];
    const DVec3 to_light =
        type == LightType::directional ? axis * 99.0 : light.translation - seen[0].point;
    const DVec3 direction = glm::normalize(to_light);
    if (glm::dot(direction, DVec3(seen[0].normal)) < 0.15) return std::nullopt;
    if (type == LightType::spot && glm::dot(direction, axis) < std::cos(cone.in_radians()) + 0.01) {
      return std::nullopt;
    }
    return !raycast(shot.scene, shot.assets, {seen[0].point, direction},
                    {.near = 1_mm, .far = meters(glm::length(to_light))})
                .empty();
  }

  Shot shot;
  Transform light;
};

TEST_P(Yard, IsInShadowWhereRaysToTheLightAreBlocked) {
  const Image picture = shot.picture();
  int blocked = 0;
  int open = 0;
  int wrong = 0;
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 96; ++x) {
      const std::optional<bool> expected = is_blocked(x, y);
      if (!expected) continue;
      ++(*expected ? blocked : open);
      // The light is so bright that any of it shows, so only the very edge of a shadow differs.
      wrong += int{*expected != (picture.at(x, y).red == 0)};
    }
  }
  EXPECT_GT(std::min(blocked, open), 60);
  EXPECT_LT(wrong, blocked / 7);
}

INSTANTIATE_TEST_SUITE_P(Lights, Yard,
                         testing::Values(std::tuple(LightType::directional, 45_deg, 0.0),
                                         std::tuple(LightType::directional, 45_deg, 5.4e6),
                                         std::tuple(LightType::point, 45_deg, 5.4e6),
                                         std::tuple(LightType::spot, 35_deg, 0.0),
                                         std::tuple(LightType::spot, 85_deg, 0.0)));

TEST(Shadows, NeverFallOnTheSurfaceThatCastsThem) {
  for (const LightType type : {LightType::directional, LightType::point}) {
    for (const Angle elevation : {0.5_deg, 8_deg, 35_deg, 90_deg}) {
      Shot shot;
      flag(shot,
           shot.add(make_plane({60_m, 60_m, 3, 3}), {},
                    {.rotation = rotation_about({1, 0, 0}, -90_deg)}),
           both);
      shot.add_light(
          {.type = type, .intensity = type == LightType::point ? 3e3f : 3, .cast_shadow = true},
          look_at(direction_at(70_deg, elevation) * 40.0, {0, 0, 0}));
      shot.options.samples = 4;
      shot.look({0, 1.5, 5}, {0, 0, 0});
      const Image shadowed = shot.picture();
      shot.options.shadows = false;
      EXPECT_EQ(largest_difference(shadowed, shot.picture()), 0) << elevation.in_degrees();
    }
  }
}

TEST(Shadows, LeaveTheTerminatorOfACoarseSmoothMeshAsItIs) {
  Shot shot;
  flag(shot, shot.add(make_sphere({0.9_m, 12, 8}), {}), both);
  shot.add_light({.intensity = 3, .cast_shadow = true},
                 look_at(direction_at(70_deg, 25_deg), {0, 0, 0}));
  const Image shadowed = shot.picture();
  shot.options.shadows = false;
  EXPECT_LE(count_differing(shadowed, shot.picture(), 8), 10);
}

TEST(Cascades, StayAsFineWhateverIsFarAwayOrInView) {
  for (const Camera& camera : {Camera(), Camera{Orthographic{4_m}}}) {
    const auto finest_texel = [&](Length floor, const DVec3& far_off) {
      Shot shot;
      flag(shot, shot.add(make_box({floor, 1_m, floor}), {}), both);
      flag(shot,
           shot.add(make_box(), {},
                    std::vector{Affine(to_matrix({{0, 1, 0}})), Affine(to_matrix({far_off}))}),
           both);
      shot.add_light({.cast_shadow = true}, look_at({-3, 2, 1}, {0, 0, 0}));
      shot.look({0, 2, 5}, {0, 1, 0}, camera);
      ListBuilder builder;
      const DrawList list = shot.list_with(builder, {});
      return 1 / list.passes[list.passes.back().shadow_maps.back().pass].view.focal.x;
    };
    const double usual = finest_texel(99_m, {0, 1, -9});
    EXPECT_EQ(finest_texel(3000_m, {0, 1, -9}), usual);
    EXPECT_EQ(finest_texel(99_m, {0, 1, -6000}), usual);
    EXPECT_EQ(finest_texel(99_m, {0, -9999, 0}), usual);
  }
}

TEST(Cascades, KeepOneGridOfTexelsInTheWorldAsTheCameraMovesAndTurns) {
  Random random(1);
  Shot shot;
  flag(shot, shot.add(make_box({300_m, 3_m, 300_m}), {}), both);
  shot.add_light({.cast_shadow = true}, look_at({1, 2, 3}, {0, 0, 0}));
  ListBuilder builder;
  for (int move = 0; move < 20; ++move) {
    shot.look(random.in_cube(40) * Vec3(1, 0, 1) + Vec3(0, 3, 0),
              random.in_cube(9) * Vec3(1, 0, 1));
    const DrawList list = shot.list_with(builder, {});
    EXPECT_GE(list.passes.back().shadow_maps.size(), 3u);
    for (const ShadowMap& map : list.passes.back().shadow_maps) {
      const View& view = list.passes[map.pass].view;
      const glm::dvec2 corner =
          glm::dvec2(view.view_from_world * view.eye) * view.focal - view.principal;
      EXPECT_LT(glm::distance(corner, glm::round(corner)), 1e-6);
      EXPECT_EQ(std::exp2(std::round(std::log2(map.to))), map.to);
      EXPECT_NEAR(view.focal.x * map.to, 1024 / (2 * std::tan((17.5_deg).in_radians())), 1e-6);
    }
  }
}

TEST(Cascades, EndAtTheLightsShadowDistance) {
  Shot shot;
  flag(shot, shot.add(make_plane({99_m, 99_m}), {}), receives);
  flag(shot, shot.add(make_plane({9_m, 9_m}), {}, {{0, 0, 50}}), casts);
  shot.add_light({.intensity = 3, .cast_shadow = true, .shadow = {.distance = 20_m}});
  const auto red_from = [&](double distance) {
    shot.look({0, 0, distance}, {0, 0, 0});
    return shot.center().red;
  };
  EXPECT_EQ(red_from(15), 0);
  EXPECT_EQ(red_from(16.5), 0);
  EXPECT_GT(red_from(18.5), 0);
  EXPECT_LT(red_from(18.5), red_from(21));
  EXPECT_ERROR(shot.add_light({.shadow = {.first_cascade = 0_m}}), "shadow.first_cascade is 0");
}

/// Cards that face every way, with normals that all point to +x as a crown's do on that side.
Geometry make_leaf_cards() {
  Random random(3);
  GeometryData data;
  for (int leaf = 0; leaf < 400; ++leaf) {
    const Vec3 middle = random.in_cube(2);
    for (int corner = 0; corner < 3; ++corner) {
      data.positions.push_back(middle + random.in_cube(0.6f));
      data.normals.emplace_back(1, 0, 0);
    }
  }
  return Geometry(std::move(data));
}

TEST(LeavesWithCrownNormals, GetNoSunBehindAWallFromAnyDistance) {
  for (const double distance : {3.0, 15.0, 60.0}) {
    Shot shot;
    const auto add = [&](const Geometry& geometry, const Material& material,
                         const Transform& place) {
      return create_mesh(shot.scene, shot.assets.geometries.add(geometry),
                         shot.assets.materials.add(material), {.transform = place},
                         {.cast_shadow = true, .receive_shadow = true});
    };
    add(make_leaf_cards(), {.side = Side::both}, {});
    const Entity wall =
        add(make_box(), unlit({0, 0, 0}), {.translation = {8, 0, 0}, .scale = {2, 300, 300}});
    shot.add_light({.intensity = 6, .cast_shadow = true}, look_at({1, 0.3, 0}, DVec3(0)));
    shot.look({3, 0, distance}, DVec3(0));
    shot.options.size = {320, 320};
    const auto lit_count = [&] {
      return std::ranges::count_if(shot.picture().pixels,
                                   [](Pixel pixel) { return pixel.green > 16; });
    };
    EXPECT_EQ(lit_count(), 0) << distance;
    shot.scene.destroy(wall);
    EXPECT_GT(lit_count(), 200) << distance;
  }
}

}  // namespace
}  // namespace spinney::test
