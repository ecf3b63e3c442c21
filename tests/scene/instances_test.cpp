#include <glm/gtc/matrix_transform.hpp>

#include "support/shot.hpp"

namespace spinney::test {
namespace {

constexpr Color red_tint = {1, 0, 0};
constexpr Color white = {1, 1, 1};

Affine at(double x, double y, double z) { return Affine(to_matrix({{x, y, z}})); }

/// A square of 0.4 m that its two morph targets slide along x and along y, by a metre.
Geometry make_slider() {
  const std::vector<Vec3> corners = {
      {-0.2, -0.2, 0}, {0.2, -0.2, 0}, {0.2, 0.2, 0}, {-0.2, 0.2, 0}};
  return Geometry({.positions = corners,
                   .indices = {0, 1, 2, 0, 2, 3},
                   .morph_targets = {{"right", std::vector(4, Vec3(1, 0, 0))},
                                     {"up", std::vector(4, Vec3(0, 1, 0))}}});
}

TEST(Instances, StartAsIdentitiesWithoutColoursOrWeights) {
  const Instances instances(3);
  EXPECT_TRUE(std::ranges::equal(instances.matrices(), std::vector(3, Affine(1))));
  EXPECT_TRUE(instances.colors().empty() && instances.morph_weights().empty());
  EXPECT_EQ(instances.color(2), white);
  EXPECT_TRUE(instances.morph_weights(2).empty());
}

TEST(Instances, TakeValuesSinglyAndInBulk) {
  Instances instances(4);
  Affine sheared_mirror = at(1, 2, 3);
  sheared_mirror[0] = {-1, 0.5, 0};
  instances.set_matrix(0, sheared_mirror);
  instances.set_matrix(1, glm::translate(glm::dmat4(1), DVec3(4, 0, 0)));
  instances.set_matrices(2, std::vector{at(5, 0, 0), at(6, 0, 0)});
  EXPECT_TRUE(std::ranges::equal(
      instances.matrices(), std::array{sheared_mirror, at(4, 0, 0), at(5, 0, 0), at(6, 0, 0)}));
  instances.set_matrices(1, instances.matrices().first(3));
  EXPECT_EQ(instances.matrix(3), at(5, 0, 0));

  instances.set_color(1, red_tint);
  EXPECT_TRUE(std::ranges::equal(instances.colors(), std::array{white, red_tint, white, white}));
  instances.set_colors(2, std::array{red_tint, red_tint});
  EXPECT_EQ(instances.color(3), red_tint);

  instances.set_morph_weights(1, std::array{1.0f, 2.0f});
  instances.set_morph_weights(2, 2, std::array{3.0f, 4.0f, 5.0f, -6.0f});
  EXPECT_TRUE(std::ranges::equal(instances.morph_weights(), std::array{0, 0, 1, 2, 3, 4, 5, -6}));
}

TEST(Instances, RefuseBadValuesAndThenStayAsTheyWere) {
  Instances instances(2);
  EXPECT_ERROR(instances.set_matrix(0, glm::perspective(1.0f, 1.0f, 1.0f, 9.0f)), "not affine");
  EXPECT_ERROR(instances.set_matrices(0, std::vector{glm::mat4(1), glm::mat4(2)}),
               "instance 1 is not affine");
  EXPECT_ERROR(instances.set_matrices(0, std::vector{at(1, 1, 1), at(NAN, 0, 0)}),
               "instance 1 is not finite");
  EXPECT_ERROR(instances.set_matrix(2, Affine(1)), "instance 2 is past the last of 2");
  EXPECT_ERROR(instances.set_matrices(SIZE_MAX, std::vector(2, Affine(1))), "past the last");
  EXPECT_ERROR(instances.color(2), "past the last");
  EXPECT_ERROR(instances.set_colors(1, std::array{red_tint, red_tint}), "past the last");
  EXPECT_ERROR(instances.set_color(0, {-1, 0, 0}), "negative");
  EXPECT_ERROR(instances.set_morph_weights(1, std::array{1.0f, NAN}), "weight 1 of instance 1");
  EXPECT_EQ(instances.matrix(0), Affine(1));
  EXPECT_TRUE(instances.colors().empty() && instances.morph_weights().empty());
  instances.set_morph_weights(0, std::array{1.0f});
  EXPECT_ERROR(instances.set_morph_weights(1, std::array{1.0f, 1.0f}),
               "2 weights are not 1 for each");
}

TEST(Instances, ShareTheirMemoryUntilOneCopyChanges) {
  const Instances first(2);
  Instances second = first;
  EXPECT_EQ(first.matrices().data(), second.matrices().data());
  second.set_matrix(0, at(1, 0, 0));
  EXPECT_EQ(first.matrix(0), Affine(1));
}

TEST(Instances, AreDrawnAndPickedWhereTheLastEditPutThem) {
  Shot shot;
  const Entity node = shot.add(make_plane({0.4_m, 0.4_m}), unlit(), std::vector(100, at(9, 0, 0)));
  shot.scene.set_transform(node, {{0, 0.5, 0}});
  Instances& instances = *shot.scene.instances(shot.scene.meshes(node).at(0));
  for (const double x : {-0.5, 0.5}) {
    instances.set_matrix(42, at(x, 0, 0));
    EXPECT_EQ(shot.pixel_at(x, 0.5), shown(Vec3(1)));
    EXPECT_EQ(shot.pixel_at(-x, 0.5).alpha, 0);
    EXPECT_EQ(shot.hits_at(x + 0.1, 0.5).at(0).instance, 42u);
  }
}

TEST(Instances, ColourMultipliesMaterialAndVerticesAndLeavesAlphaAlone) {
  Shot shot;
  const Geometry sheet({.positions = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                        .colors = std::vector(3, Vec4(0.5, 1, 1, 1))});
  const Entity node = shot.add(sheet, unlit({1, 0.5f, 1}, 0.6f), std::vector{Affine(1)});
  shot.scene.instances(shot.scene.meshes(node).at(0))->set_color(0, {0.5f, 0.4f, 0.3f});
  Pixel expected = shown({0.25, 0.2, 0.3});
  expected.alpha = 153;
  EXPECT_TRUE(is_near(shot.center(), expected));
}

TEST(Instances, AreDrawnPickedAndMeasuredWithTheirOwnWeights) {
  Shot shot;
  const MeshId mesh =
      shot.scene.meshes(shot.add(make_slider(), unlit(), {at(0, 0, 0), at(0, 0, 0), at(-7, 0, 0)}))
          .at(0);
  shot.scene.set_morph_weights(mesh, std::array{0.0f, -0.5f});
  EXPECT_EQ(shot.pixel_at(0, -0.5).alpha, 255);

  // The last comes into view only by its weight.
  shot.scene.instances(mesh)->set_morph_weights(1, 2, std::array{0.5f, 0.5f, 6.5f, 0.0f});
  const std::array<glm::dvec2, 3> places = {{{0, 0}, {0.5, 0.5}, {-0.5, 0}}};
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    EXPECT_EQ(shot.pixel_at(places[i].x, places[i].y).alpha, 255);
    EXPECT_EQ(shot.hits_at(places[i].x + 0.1, places[i].y).at(0).instance, i);
  }
  EXPECT_EQ(shot.pixel_at(0, -0.5).alpha, 0);
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).min, {-0.7, -0.2, 0}));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, {0.7, 0.7, 0}));
}

TEST(Morphs, TurnNormalsToo) {
  Shot shot;
  const Geometry sheet({.positions = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                        .morph_targets = {{.normals = std::vector(3, Vec3(2, 0, 0))}}});
  shot.scene.set_morph_weights(shot.scene.meshes(shot.add(sheet, {})).at(0), std::array{0.5f});
  EXPECT_TRUE(is_near(shot.surfaces().normals.at(9, 9), glm::normalize(DVec3(1, 0, 1))));
  EXPECT_TRUE(is_near(shot.hits_at(0, 0).at(0).normal, glm::normalize(DVec3(1, 0, 1))));
}

TEST(Morphs, MustMatchTheirGeometry) {
  EXPECT_ERROR(
      Geometry({.positions = std::vector(3, Vec3(0)), .morph_targets = {{.positions = {Vec3(0)}}}}),
      "morph target 0: there are 1 positions for 3 vertices");
  EXPECT_EQ(make_slider().to_data().morph_targets.at(1).name, "up");
  Shot shot;
  const MeshId mesh = shot.scene.meshes(shot.add(make_slider(), {})).at(0);
  EXPECT_ERROR(shot.scene.set_morph_weights(mesh, std::array{NAN}), "weight 0 is not finite");
  shot.scene.set_morph_weights(mesh, std::array{1.0f});
  EXPECT_ERROR(shot.picture(), "mesh 0 on node 0: it has 1 morph weights, but its geometry has 2");
}

TEST(Instances, BlendFarthestFirstAmongOtherMeshesAndAreCulledOneByOne) {
  Shot shot;
  const Entity node =
      shot.add(make_plane(), unlit(white, 0.5f), {at(0, 0, 1), at(50, 0, 0), at(0, 0, -1)});
  shot.scene.instances(shot.scene.meshes(node).at(0))
      ->set_colors(0, std::array{red_tint, red_tint, Color{0, 0, 1}});
  shot.add_wall(unlit({0, 1, 0}, 0.5f), 0);
  shot.options.background = Color{0, 0, 0};
  EXPECT_TRUE(is_near(shot.center(), shown({0.5, 0.25, 0.125})));
  EXPECT_EQ(shot.placement_count(), 3u);
}

TEST(SortInstances, IsStableAndMovesColoursAndWeightsAlong) {
  Instances instances({at(2, 0, 0), at(1, 1, 0), at(1, 2, 0)});
  instances.set_color(0, red_tint);
  instances.set_morph_weights(0, 3, std::array{1.0f, 2.0f, 3.0f, 4.0f, 5.0f, 6.0f});
  sort_instances(instances, [&](std::size_t a, std::size_t b) {
    return instances.matrix(a)[3].x < instances.matrix(b)[3].x;
  });
  EXPECT_TRUE(
      std::ranges::equal(instances.matrices(), std::array{at(1, 1, 0), at(1, 2, 0), at(2, 0, 0)}));
  EXPECT_TRUE(std::ranges::equal(instances.colors(), std::array{white, white, red_tint}));
  EXPECT_TRUE(std::ranges::equal(instances.morph_weights(), std::array{3, 4, 5, 6, 1, 2}));
}

TEST(SplitInstances, GivesPlainMeshesThatDrawTheSame) {
  Shot shot;
  Affine sheared = at(-0.5, 0, 0);
  sheared[0] = {-1, 0.5, 0};
  const Entity node =
      shot.add(make_slider(), unlit({0.5f, 1, 1}), {at(0.5, -0.5, 0), sheared, at(0, 0, 0)});
  shot.scene.set_layers(node, shot.options.layers = 4);
  const MeshId mesh = shot.scene.meshes(node).at(0);
  shot.scene.set_mesh_renderer(mesh, {.cast_shadow = true});
  shot.scene.instances(mesh)->set_colors(0, std::array{red_tint, red_tint});
  shot.scene.instances(mesh)->set_morph_weights(2, std::array{0.5f, 0.5f});
  const Image before = shot.picture();

  const std::vector<MeshId> plain = split_instances(shot.scene, shot.assets, mesh);
  EXPECT_EQ(shot.picture(), before);
  ASSERT_EQ(plain.size(), 3u);
  EXPECT_EQ(shot.scene.meshes().size(), 3u);
  EXPECT_EQ(shot.scene.mesh(plain[0]).material, shot.scene.mesh(plain[1]).material);
  EXPECT_TRUE(shot.scene.mesh_renderer(plain[2]).cast_shadow);
  EXPECT_ERROR(split_instances(shot.scene, shot.assets, plain[0]), "is not instanced");
}

}  // namespace
}  // namespace spinney::test
