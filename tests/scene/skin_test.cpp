#include "geometry/vertex_arrays.hpp"
#include "geometry/welded_geometry.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// A ball on eight joints, and the same ball bent by plain arithmetic.
struct BentBall {
  Shot skinned;
  Shot plain;

  BentBall(unsigned seed, const Transform& root_transform) {
    Random random(seed);
    Skeletal skeletal;
    const Entity root = skinned.scene.create({}, root_transform);
    std::vector<DAffine> matrices;
    for (int i = 0; i < 8; ++i) {
      const Transform joint = {random.in_cube(0.3f), rotation_about(random.in_cube(1), 25_deg),
                               Vec3(1) + random.in_cube(0.3f)};
      const Transform bind = {random.in_cube(0.2f)};
      skeletal.joints.push_back(skinned.scene.create({}, joint, root));
      skeletal.inverse_binds.emplace_back(to_matrix(bind));
      matrices.emplace_back(glm::dmat4(to_matrix(joint)) * glm::dmat4(to_matrix(bind)));
    }

    GeometryData data = make_sphere(0.6_m).to_data();
    GeometryData bent = data;
    for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
      std::array<Influences, 2> sets = {{{{0, 1, 2, 3}}, {{4, 5, 6, 7}}}};
      DAffine sum(0);
      double total = 0;
      for (std::size_t i = 0; i < 8; ++i) {
        const float weight = 3 * std::exp(2 * data.positions[vertex][static_cast<int>(i % 3)] *
                                          (i < 4 ? 1.0f : -1.0f));
        sets[i / 4].weights[i % 4] = weight;
        sum += matrices[i] * double{weight};
        total += weight;
      }
      data.influences.push_back(sets[0]);
      data.more_influences.push_back(sets[1]);
      bent.positions[vertex] = sum * glm::dvec4(data.positions[vertex], 1) / total;
      bent.normals[vertex] =
          glm::transpose(glm::inverse(glm::dmat3(sum))) * DVec3(data.normals[vertex]);
    }
    skinned.scene.set_skeletal(
        skinned.add(Geometry(data), {}, {{50, 0, 0}, random.rotation(), {-3, 1, 1}}), skeletal);
    plain.add(Geometry(bent), {}, root_transform);
    for (Shot* shot : {&skinned, &plain}) {
      shot->options.environment = Environment::studio();
      shot->look(root_transform.translation + DVec3(0, 0, 4), root_transform.translation,
                 {Orthographic{2_m}});
    }
  }
};

TEST(Skin, DrawsAndMeasuresAsPlainArithmeticSaysAlsoMirroredAndFarOff) {
  unsigned seed = 0;
  for (const Transform& root :
       {Transform(), Transform{.scale = {1, -1, 1}}, Transform{{450000, 0, -5400000}}}) {
    BentBall ball(++seed, root);
    EXPECT_LE(count_differing(ball.skinned.picture(), ball.plain.picture(), 1), 2);
    const Box box = bounds(ball.skinned.scene, ball.skinned.assets);
    EXPECT_TRUE(is_near(box.min, bounds(ball.plain.scene, ball.plain.assets).min));
    EXPECT_TRUE(is_near(box.max, bounds(ball.plain.scene, ball.plain.assets).max));
  }
}

TEST(Skin, AndMorphsMakeNormalsAgainIfTheGeometryHadNone) {
  GeometryData flat = make_plane({1.5_m, 1.5_m, 6, 6}).to_data();
  flat.normals.clear();
  GeometryData dome = flat;
  MorphTarget& target = flat.morph_targets.emplace_back();
  for (Vec3& position : dome.positions) {
    position += target.positions.emplace_back(0, 0, -glm::dot(position, position));
  }
  Shot morphed;
  Shot plain;
  morphed.scene.set_morph_weights(
      morphed.scene.add_mesh({morphed.assets.geometries.add(Geometry(flat)),
                              morphed.assets.materials.add({}), morphed.scene.create()}),
      std::array{1.0f});
  plain.add(Geometry(dome), {});
  morphed.options.environment = plain.options.environment = Environment::studio();
  EXPECT_LE(largest_difference(morphed.picture(), plain.picture()), 1);
}

/// A ball on two joints, with a morph target, two groups and a draw range. Each corner has a vertex
/// of its own, and there are no indices.
GeometryData unindexed_ball(bool is_flat) {
  GeometryData data = make_sphere(0.6_m).to_data();
  MorphTarget& target = data.morph_targets.emplace_back();
  for (const Vec3& position : data.positions) {
    target.positions.emplace_back(0.3f * position.y, 0, 0);
    data.colors.emplace_back(glm::abs(position), 1);
    data.influences.push_back({{0, 1}, {1 + position.y, 1 - position.y}});
  }
  const std::vector<std::uint32_t> indices = std::exchange(data.indices, {});
  for_each_vertex_array(data, [&](auto& array) {
    if (array.empty()) return;
    const auto shared = std::exchange(array, {});
    for (const std::uint32_t index : indices) array.push_back(shared[index]);
  });
  if (is_flat) data.normals.clear();
  data.flat_shading = is_flat;
  const auto count = static_cast<std::uint32_t>(indices.size());
  data.groups = {{0, 903, 0}, {903, count - 903, 1}};
  data.draw_range = DrawRange{303, count - 606};
  return data;
}

TEST(Skin, PosesRepeatedVerticesOnceAndDrawsTheSame) {
  for (const bool is_flat : {false, true}) {
    GeometryData data = unindexed_ball(is_flat);
    const Geometry unindexed(data);
    const CookedGeometry& source = CookedGeometry::of(unindexed);
    const auto welded = WeldedGeometry::of(source);
    ASSERT_NE(welded, nullptr);
    EXPECT_LT(4 * welded->cooked().positions.size(), source.positions.size());
    EXPECT_LT(2 * welded->cooked().meshlets.size(), source.meshlets.size());

    // Coordinates that no map reads keep these vertices apart.
    for (std::size_t i = 0; i < data.positions.size(); ++i) data.second_uvs.emplace_back(i, 0);
    const auto shot_of = [](const Geometry& geometry) {
      Shot shot;
      const Entity node = shot.add(geometry, {});
      const MeshId mesh = shot.scene.meshes(node).at(0);
      shot.scene.set_materials(
          mesh, {shot.assets.materials.add({}), shot.assets.materials.add(unlit({1, 0, 0}, 0.7f))});
      shot.scene.set_morph_weights(mesh, std::array{0.8f});
      shot.scene.set_skeletal(
          node, {{shot.scene.create(),
                  shot.scene.create({}, {{0.1, 0, 0}, rotation_about({1, 1, 0}, 40_deg)})}});
      shot.options.environment = Environment::studio();
      shot.options.samples = 4;
      return shot;
    };
    EXPECT_EQ(largest_difference(shot_of(unindexed).picture(2), shot_of(Geometry(data)).picture()),
              0);
  }
}

TEST(Skin, IsNotWeldedWhereThatWouldSaveLittleOrSmoothItsNormals) {
  GeometryData data = unindexed_ball(true);
  data.flat_shading = false;
  const Geometry makes_normals(data);
  EXPECT_EQ(WeldedGeometry::of(CookedGeometry::of(makes_normals)), nullptr);

  data.flat_shading = true;
  Random random(1);
  for (Vec3& position : data.positions) position += random.in_cube(0.01f);
  const Geometry scattered(data);
  EXPECT_EQ(WeldedGeometry::of(CookedGeometry::of(scattered)), nullptr);
}

TEST(Skin, ScalesAVolumesThicknessAsANodeWould) {
  const Material glass = {.roughness = 0,
                          .transmission = 1,
                          .thickness = 100_m,
                          .attenuation_color = {0.2f, 0.8f, 0.2f},
                          .attenuation_distance = 1_m};
  const Transform centimetres = {.scale = Vec3(0.01f)};
  GeometryData data = make_sphere(50_m).to_data();
  Shot plain;
  plain.add(Geometry(data), glass, centimetres);
  Shot skinned;
  data.influences.resize(data.positions.size());
  skinned.scene.set_skeletal(skinned.add(Geometry(data), glass),
                             {{skinned.scene.create({}, centimetres)}});
  for (Shot* shot : {&plain, &skinned}) shot->add_wall(unlit(), -2);
  EXPECT_GT(plain.center().green, 200);
  EXPECT_TRUE(is_near(skinned.center(), plain.center()));
}

TEST(Skin, IsCulledPickedAndShadowedWhereItsJointIs) {
  Shot shot;
  GeometryData data = make_box(0.5_m).to_data();
  data.influences.resize(data.positions.size());
  const Entity joint = shot.scene.create();
  const Entity node = shot.add(Geometry(data), unlit(), {{90, 0, 0}});
  EXPECT_TRUE(shot.hits_at(0.1, 0).empty());
  shot.scene.set_skeletal(node, {{joint}});
  EXPECT_EQ(shot.center().alpha, 255);
  EXPECT_EQ(shot.hits_at(0.1, 0).at(0).node, node);

  shot.scene.set_transform(joint, {{-3, 0, 3}});
  EXPECT_EQ(shot.placement_count(), 0u);
  EXPECT_TRUE(shot.hits_at(0.1, 0).empty());
  shot.add_wall({});
  shot.add_light({.cast_shadow = true}, look_at({-1, 0, 1}, {0, 0, 0}));
  for (const MeshId mesh : shot.scene.meshes()) {
    shot.scene.set_mesh_renderer(mesh, {.cast_shadow = true, .receive_shadow = true});
  }
  EXPECT_EQ(shot.center().red, 0);
  EXPECT_GT(shot.pixel_at(0.8, 0).red, 0);
}

TEST(Skin, NamesTheMeshThatLacksAJoint) {
  Shot shot;
  const Entity node = shot.add(Geometry({.positions = std::vector(3, Vec3(0)),
                                         .influences = std::vector(3, Influences{{1, 7}, {1, 0}})}),
                               {});
  const Entity joint = shot.scene.create();
  shot.scene.set_skeletal(node, {{joint}});
  EXPECT_ERROR(shot.picture(),
               "mesh 0 on node 0: its geometry gives weight to joint 1, past the last of 1");
  EXPECT_ERROR(shot.scene.set_skeletal(node, {{joint, joint}, {Affine(1)}}),
               "1 inverse binds for 2 joints");
  shot.scene.set_skeletal(node, {{joint, joint}});
  shot.scene.destroy(joint);
  EXPECT_ERROR(shot.picture(), "its joint 1 has been destroyed");
}

TEST(Morphs, TurnTangentsToo) {
  Shot shot;
  GeometryData data = make_plane({2_m, 2_m}).to_data();
  data.tangents.assign(4, {1, 0, 0, 1});
  data.morph_targets = {{.tangents = std::vector(4, Vec3(-1, 1, 0))}};
  const TextureMap leaning = shot.add_map({{1, 1}, {{255, 128, 128, 255}}}, ColorSpace::linear);
  shot.scene.set_morph_weights(
      shot.scene.meshes(shot.add(Geometry(data), {.normal_map = leaning})).at(0), std::array{1.0f});
  EXPECT_TRUE(is_near(shot.surfaces().normals.at(9, 9), {0, 1, 0}, 0.01));
}

}  // namespace
}  // namespace spinney::test
