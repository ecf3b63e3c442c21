#include "engine/lens_fixtures.hpp"
#include "scene/id_store.hpp"
#include "support/fields.hpp"

namespace spinney::test {
namespace {

void expect_same_outputs(const Rendering& first, const Rendering& second) {
  for_each_output(
      [](Output output, const auto& a, const auto& b) { EXPECT_TRUE(a == b) << name_of(output); },
      first, second);
  ASSERT_EQ(first.objects.size(), second.objects.size());
  for (std::size_t i = 0; i < first.objects.size(); ++i) {
    EXPECT_EQ(first.objects[i].mask, second.objects[i].mask);
    EXPECT_EQ(first.objects[i].whole_pixels, second.objects[i].whole_pixels);
  }
}

std::vector<Output> every_output() { return {all_outputs.begin(), all_outputs.end()}; }

TEST(Outputs, AreWhatRaysHitThroughEveryKindOfCamera) {
  for (const Camera& camera : cameras_of_each_kind()) {
    Shot shot;
    add_balls_in_a_room(shot, 5);
    viewpoint_in(shot).camera = camera;
    const Transform pose = viewpoint_in(shot).pose;
    const Rendering drawn =
        shot.outputs({Output::depth, Output::ids, Output::labels, Output::triangles,
                      Output::barycentrics, Output::coordinates, Output::base_color});
    const auto check = [&](int x, int y, const RayHit& hit) {
      const DVec3 seen = moved_back_by(to_matrix(pose), hit.point);
      ASSERT_NEAR(drawn.depth.at(x, y),
                  std::holds_alternative<Panorama>(camera.lens) ? glm::length(seen) : -seen.z,
                  2e-3);
      ASSERT_EQ(drawn.ids.at(x, y), shot.scene.id(hit.node));
      ASSERT_EQ(drawn.labels.at(x, y), shot.scene.label(hit.node));
      ASSERT_EQ(drawn.triangles.at(x, y), hit.triangle + 1);
      const DVec3 own = moved_back_by(shot.scene.world_matrix(hit.node), hit.point);
      ASSERT_TRUE(is_near(drawn.coordinates.at(x, y), own, 1e-4));
      const Geometry& geometry = shot.assets.geometries.get(shot.scene.mesh(hit.mesh).geometry);
      const auto corner = [&](std::uint32_t i) {
        return geometry.positions()[geometry.indices()[3 * hit.triangle + i]];
      };
      ASSERT_TRUE(is_near(glm::mat3(corner(0), corner(1), corner(2)) * drawn.barycentrics.at(x, y),
                          own, 1e-4));
      const Color color = shot.assets.materials.get(hit.material).base_color;
      ASSERT_TRUE(is_near(drawn.base_color.at(x, y), {color.red, color.green, color.blue}));
    };
    EXPECT_GT(for_each_sure_hit(shot, check), 400);
  }
}

TEST(Outputs, AreTheSameTogetherAloneAndOnAnyNumberOfThreads) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    Shot shot = make_busy_shot(seed);
    shot.options.size = odd_size;
    shot.options.samples = seed == 2 ? 4 : 1;
    viewpoint_in(shot).camera = cameras_of_each_kind()[seed == 4 ? 3 : 0];
    shot.options.flow_to = shot.snapshot();
    viewpoint_in(shot).pose.translation.x += 0.1;
    const Rendering together = shot.outputs(every_output(), 1);
    expect_same_outputs(together, shot.outputs(every_output(), 3));
    for (const Output output : all_outputs) {
      const Rendering alone = shot.outputs({output});
      for_each_output(
          [&](Output own, const auto& a, const auto& b) {
            EXPECT_TRUE(own != output || own == Output::color || a == b) << name_of(own) << seed;
          },
          together, alone);
    }
    EXPECT_LE(largest_difference(together.color, shot.picture()), 1);
  }
}

TEST(Outputs, ComeFromOnePassAtOneSample) {
  Shot shot;
  add_balls_in_a_room(shot, 1);
  Engine engine({1});
  const auto triangles_for = [&](const std::vector<Output>& outputs) {
    static_cast<void>(engine.render_outputs(shot.scene, shot.assets, shot.options, outputs));
    const std::vector<StageCost> costs = engine.take_costs();
    return std::ranges::find(costs, "rasterize", &StageCost::name)->count;
  };
  const std::uint64_t for_color = triangles_for({Output::color});
  EXPECT_GT(for_color, 50);
  EXPECT_EQ(triangles_for({Output::color, Output::radiance, Output::depth, Output::normals,
                           Output::labels, Output::coordinates}),
            for_color);
}

TEST(Outputs, OfManyCamerasAreThoseOfEachAlone) {
  Shot shot;
  add_balls_in_a_room(shot, 2);
  shot.options.flow_to = shot.snapshot();
  std::vector<Rendering> drawn(5);
  std::vector<RenderRequest> requests;
  for (const Camera& camera : cameras_of_each_kind()) {
    viewpoint_in(shot).camera = camera;
    requests.push_back(
        {shot.options, drawn[requests.size()].buffers_for(odd_size, every_output())});
  }
  Engine engine({3});
  engine.render_into(shot.scene, shot.assets, requests);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    shot.options = requests[i].options;
    expect_same_outputs(drawn[i], shot.outputs(every_output()));
  }
  requests[3].buffers.depth = requests[3].buffers.depth.first(10);
  EXPECT_ERROR(engine.render_into(shot.scene, shot.assets, requests),
               "camera 3: the buffer for depth has 10 values");
}

TEST(Radiance, IsLinearPremultipliedAndHoldsFogAndTheBackground) {
  Shot shot;
  shot.add(make_plane({1.03125_m, 1_m}), {.base_color = {0, 0, 0}, .emissive = {30, 2, 0}});
  shot.options.samples = 4;
  shot.options.tone_map = ToneMap::aces;
  shot.options.exposure = 2;
  const auto at = [&](int x) { return shot.outputs({Output::radiance}).radiance.at(x, 32); };
  EXPECT_EQ(at(32), Vec4(30, 2, 0, 1));
  EXPECT_EQ(at(48), Vec4(15, 1, 0, 0.5));
  EXPECT_EQ(at(60), Vec4(0));
  // Neither is exposed, so each counts as the radiance that would be exposed to it.
  shot.options.background = Color{0, 0, 1};
  shot.scene.set_fog(Fog{{0, 1, 0}, LinearFog{0_m, 8_m}});
  EXPECT_EQ(at(32), Vec4(15, 1.25, 0, 1));
  EXPECT_EQ(at(60), Vec4(0, 0, 0.5, 1));
}

TEST(Ids, LastWhileOthersComeAndGoAndWhileASetGrows) {
  Shot shot;
  const Geometry square = make_plane({25_cm, 25_cm});
  const auto place = [](double x) { return Transform{{x, 0, 0}}; };
  const Entity first = shot.add(square, {}, place(-0.75));
  const MeshId batch = shot.scene.add_batch(shot.assets.materials.add({}), shot.scene.create());
  const auto add_instance = [&](double x) {
    BatchedMesh& own = *shot.scene.batch(batch);
    own.set_matrix(own.add_instance(shot.assets.geometries.add(square)), place(x));
  };
  add_instance(-0.25);
  const Entity last = shot.add(square, {}, place(0.25));
  const auto shown_ids = [&] {
    const Surfaces surfaces = shot.surfaces();
    return std::array{surfaces.ids.at(8, 32), surfaces.ids.at(24, 32), surfaces.ids.at(40, 32),
                      surfaces.ids.at(56, 32)};
  };
  EXPECT_EQ(shown_ids(), (std::array{1u, 2u, 3u, 0u}));
  shot.scene.destroy(first);
  const Entity newcomer = shot.add(square, {}, place(-0.75));
  add_instance(0.75);
  EXPECT_EQ(shown_ids(), (std::array{4u, 2u, 3u, 5u}));
  EXPECT_EQ(std::pair(shot.scene.id(last), shot.scene.id(newcomer)), std::pair(3u, 4u));
  const Surfaces surfaces = shot.surfaces();
  EXPECT_EQ(5 - surfaces.range_of(5)->first_id, 1u);
  EXPECT_EQ(surfaces.range_of(4)->node, newcomer);
  EXPECT_EQ(surfaces.range_of(1), nullptr);
}

TEST(Ids, AreUsedAgainOnlyWhenTheNumbersRunOut) {
  IdStore store(UINT32_MAX - 5);
  store.grow_to(2);
  EXPECT_EQ(store.give_to_node(0), UINT32_MAX - 5);
  store.cover(store.meshes, 0, 100);
  EXPECT_EQ(store.meshes.find(0)->at(0).base, 1u);
  EXPECT_EQ(store.give_to_node(1), 101u);
  EXPECT_KIND(store.cover(store.meshes, 1, UINT32_MAX - 100), limit);
}

TEST(Labels, AreInheritedAndMakeObjects) {
  Shot shot;
  const Geometry square = make_plane({25_cm, 25_cm});
  const Entity robot = shot.scene.create();
  const Entity body = shot.add(square, {}, Transform{{-0.75, 0, 0}});
  const Entity hand = shot.add(square, {}, Transform{{-0.25, 0, 0}});
  const Entity finger = shot.add(square, {}, Transform{{0.5, 0, 0}});
  const Entity bolts = shot.add(square, {}, {Affine(to_matrix({{0.75, 0, 0}}))});
  for (const Entity part : {body, hand, bolts}) shot.scene.set_parent(part, robot);
  shot.scene.set_parent(finger, hand);
  shot.scene.set_label(robot, 7);
  shot.scene.set_label(hand, 9);
  shot.options.ids_of = IdsOf::objects;
  const Rendering drawn = shot.outputs({Output::ids, Output::labels, Output::coordinates});
  for (const auto& [x, object, label] :
       {std::tuple(8, robot, 7u), {24, hand, 9u}, {40, hand, 9u}, {56, robot, 7u}}) {
    EXPECT_EQ(drawn.ids.at(x, 32), shot.scene.id(object));
    EXPECT_EQ(drawn.labels.at(x, 32), label);
    EXPECT_NEAR(drawn.coordinates.at(x, 32).x, (x - 31.5) / 32 + (object == hand ? 0.25 : 0), 1e-5);
  }
  EXPECT_EQ(shot.surfaces().ids, drawn.ids);
  shot.scene.set_label(hand, std::nullopt);
  EXPECT_EQ(std::pair(shot.scene.object_of(finger), shot.scene.label(finger)),
            std::pair(robot, 7u));
}

TEST(Flow, LeadsToWhereEachPointIsAndSaysIfItIsHiddenThere) {
  int hidden = 0;
  int wrong = 0;
  for (const Camera& camera : cameras_of_each_kind()) {
    Shot shot;
    Shot other;
    add_balls_in_a_room(shot, 7);
    const std::vector<Entity> balls = add_balls_in_a_room(other, 7);
    const std::vector<Entity> nodes = shot.scene.nodes();
    viewpoint_in(shot).camera = camera;
    other.look({0.8, 0.6, 1.8}, DVec3(0), camera);
    Random random(8);
    for (const Entity ball : balls) {
      Transform place = other.scene.transform(ball);
      place.translation += random.in_cube(0.2f);
      place.rotation *= rotation_about({1, 1, 0}, 25_deg);
      other.scene.set_transform(ball, place);
    }
    std::vector<Transform> places;
    for (const Entity node : nodes) {
      places.push_back(shot.scene.transform(node));
      shot.scene.set_transform(node, other.scene.transform(other.scene.nodes()[node.index()]));
    }
    shot.options.flow_to = Engine({1}).snapshot(shot.scene, shot.assets, other.options);
    for (const Entity node : nodes) shot.scene.set_transform(node, places[node.index()]);

    const Rendering drawn = shot.outputs({Output::flow, Output::occlusion});
    const int count = for_each_sure_hit(shot, [&](int x, int y, const RayHit& hit) {
      const DVec3 point = moved_by(other.scene.world_matrix(other.scene.nodes()[hit.node.index()]),
                                   moved_back_by(shot.scene.world_matrix(hit.node), hit.point));
      const Keypoint keypoint = {.position = point};
      const ProjectedKeypoint then =
          project_keypoints(other.scene, other.assets, other.options, {&keypoint, 1})[0];
      const glm::dvec2 miss = glm::dvec2(x, y) + glm::dvec2(drawn.flow.at(x, y)) -
                              then.pixel.value_or(glm::dvec2(x, y));
      ASSERT_TRUE(is_near({std::remainder(miss.x, odd_size.width), miss.y, 0}, DVec3(0), 1e-3));
      hidden += then.visibility != Visibility::visible ? 1 : 0;
      wrong +=
          (then.visibility != Visibility::visible) != (drawn.occlusion.at(x, y) == 255) ? 1 : 0;
    });
    EXPECT_GT(count, 400);
  }
  EXPECT_GT(hidden, 200);
  EXPECT_LT(wrong, hidden / 8);  // Those within half a pixel of an outline.
}

/// A ball whose colours say where on it they are, with a joint at each end and a morph target.
Geometry make_painted_ball() {
  GeometryData data = make_sphere(0.45_m).to_data();
  MorphTarget& target = data.morph_targets.emplace_back();
  for (const Vec3& position : data.positions) {
    data.colors.emplace_back(position + 0.5f, 1);
    target.positions.emplace_back(0, position.x * 0.4f, 0);
    data.influences.push_back({{0, 1}, {0.5f + position.y, 0.5f - position.y}});
  }
  return Geometry(data);
}

TEST(Flow, WarpsOnePictureIntoTheOtherForSkinsMorphsAndInstances) {
  Shot shot;
  shot.options.size = {160, 160};
  const Entity top = shot.scene.create({}, {{-0.5, 0.5, 0}});
  const Entity skinned = shot.add(make_painted_ball(), unlit());
  shot.scene.set_skeletal(skinned, {.joints = {top, shot.scene.create({}, {{-0.5, 0.5, 0}})}});
  const MeshId morphed =
      shot.scene.meshes(shot.add(make_painted_ball(), unlit(), Transform{{0.5, 0.5, 0}}))[0];
  const MeshId set = shot.scene.meshes(
      shot.add(make_painted_ball(), unlit(),
               {Affine(to_matrix({{-0.5, -0.5, 0}})), Affine(to_matrix({{0.5, -0.5, 0}}))}))[0];
  const Rendering before = shot.outputs({Output::radiance});
  shot.options.flow_to = shot.snapshot();
  EXPECT_EQ(shot.outputs({Output::flow}).flow, Raster<Vec2>(shot.options.size));

  shot.scene.set_rotation(top, rotation_about({0, 1, 0}, 50_deg));
  shot.scene.set_morph_weights(morphed, std::array{1.0f});
  shot.scene.instances(set)->set_matrix(
      0, Transform{{-0.45, -0.5, 0}, rotation_about({1, 0, 0}, 30_deg)});
  shot.scene.instances(set)->set_morph_weights(1, std::array{-1.0f});
  const Rendering after = shot.outputs({Output::radiance, Output::flow, Output::occlusion});
  std::array<double, 4> warped{};
  std::array<double, 4> unwarped{};
  for (int y = 0; y < 160; ++y) {
    for (int x = 0; x < 160; ++x) {
      const glm::ivec2 there = glm::round(Vec2(x, y) + after.flow.at(x, y));
      if (after.radiance.at(x, y).a == 0 || after.occlusion.at(x, y) != 0) continue;
      const std::size_t ball = Size{2, 2}.index(x / 80, y / 80);
      const Vec4 found = before.radiance.at(there.x, there.y);
      if (found.a > 0) warped.at(ball) += glm::distance(after.radiance.at(x, y), found);
      if (before.radiance.at(x, y).a > 0) {
        unwarped.at(ball) += glm::distance(after.radiance.at(x, y), before.radiance.at(x, y));
      }
    }
  }
  for (std::size_t ball = 0; ball < 4; ++ball) {
    EXPECT_LT(warped.at(ball), unwarped.at(ball) / 8) << ball;
  }
}

TEST(Flow, HidesWhatWasNotThereAndNeedsASnapshotOfItsOwnScene) {
  Shot shot;
  shot.add_wall({});
  EXPECT_ERROR(shot.outputs({Output::flow}), "need a snapshot");
  shot.options.flow_to = shot.snapshot();
  shot.add(make_plane({1_m, 1_m}), {}, Transform{{0, 0, 1e-3}});
  EXPECT_EQ(std::ranges::count(shot.outputs({Output::occlusion}).occlusion.pixels, 255), 32 * 32);
  Shot stranger;
  stranger.options.flow_to = shot.options.flow_to;
  EXPECT_ERROR(stranger.outputs({Output::flow}), "another scene");
}

TEST(Annotations, HoldBoxesPastTheEdgeSharesAndPoses) {
  Shot shot;
  const Transform place = {{0.75, 0, 0}, rotation_about({0, 0, 1}, 90_deg), {1, 2, 1}};
  const Entity cut = shot.add(make_box({0.5_m, 0.5_m, 0.25_m}), {}, place);
  const Entity hidden = shot.add(make_plane({0.25_m, 0.25_m}), {}, Transform{{0.75, 0, -1}});
  shot.add(make_plane({0.5_m, 0.25_m}), {}, Transform{{0.25, 0.125, 1}});
  shot.add(make_box(), {}, Transform{{3, 0, 0}});
  shot.scene.set_label(cut, 4);
  const std::vector<ObjectAnnotation> objects = shot.outputs({Output::objects}).objects;
  ASSERT_EQ(objects.size(), 3);
  EXPECT_EQ(std::tuple(objects[0].node, objects[0].id, objects[0].label),
            std::tuple(cut, shot.scene.id(cut), 4u));
  EXPECT_EQ(objects[0].whole_box, (PixelBox{40, 24, {32, 16}}));
  EXPECT_EQ(objects[0].visible_box, (PixelBox{40, 24, {24, 16}}));
  EXPECT_EQ(objects[0].whole_pixels, 32 * 16);
  EXPECT_DOUBLE_EQ(objects[0].visible_share(), (24.0 * 16 - 8 * 8) / (32 * 16));
  EXPECT_EQ(objects[0].world_from_object, shot.scene.world_matrix(cut));
  EXPECT_TRUE(is_near(objects[0].box.max, {0.25, 0.25, 0.125}));
  EXPECT_EQ(std::tuple(objects[1].node, objects[1].visible_pixels, objects[1].whole_pixels),
            std::tuple(hidden, 0u, 64u));
  EXPECT_EQ(objects[1].visible_box, PixelBox());
}

TEST(Annotations, HoldTheMaskThatEachObjectHasAloneThroughEveryKindOfCamera) {
  for (const Camera& camera : cameras_of_each_kind()) {
    Shot shot;
    add_balls_in_a_room(shot, 5);
    viewpoint_in(shot).camera = camera;
    const Rendering drawn = shot.outputs({Output::ids, Output::objects}, 2);
    ASSERT_EQ(drawn.objects.size(), 6);
    for (const ObjectAnnotation& object : drawn.objects) {
      for (const Entity node : shot.scene.nodes()) {
        shot.scene.set_visible(node, node == object.node);
      }
      const Raster<std::uint8_t> alone = mask_of(shot.surfaces(), shot.scene, object.node);
      EXPECT_EQ(whole_mask_of(object, odd_size), alone);
      EXPECT_EQ(object.visible_pixels, std::ranges::count(drawn.ids.pixels, object.id));
    }
  }
}

TEST(Annotations, MeasureBeyondTheEdgeOfALensAsALargerPictureDoes) {
  Shot shot;
  shot.add(make_sphere(0.8_m), {}, Transform{{1, 0.5, -2}});
  shot.options.camera = Viewpoint{.camera = {Fisheye{{70, 70, 31.5, 31.5}}}};
  const ObjectAnnotation cut = shot.outputs({Output::objects}).objects.at(0);
  shot.options.size = {192, 192};
  shot.options.camera = Viewpoint{.camera = {Fisheye{{70, 70, 95.5, 95.5}}}};
  const ObjectAnnotation whole = shot.outputs({Output::objects}).objects.at(0);
  EXPECT_LT(cut.visible_share(), 0.6);
  EXPECT_NEAR(static_cast<double>(cut.whole_pixels) / static_cast<double>(whole.visible_pixels), 1,
              0.03);
  EXPECT_NEAR(cut.whole_box.size.width, whole.visible_box.size.width, 2);
  EXPECT_NEAR(cut.whole_box.y + 64, whole.visible_box.y, 2);
}

TEST(Annotations, AreForEachInstanceOrForAllPartsOfAnObject) {
  Shot shot;
  const Entity set =
      shot.add(make_box(0.25_m), {},
               {Affine(to_matrix({{-0.5, 0, 0}})), Affine(to_matrix({{9, 0, 0}})),
                Affine(to_matrix({{0.5, 0, 0}, rotation_about({0, 0, 1}, 45_deg)}))});
  std::vector<ObjectAnnotation> objects = shot.outputs({Output::objects}).objects;
  ASSERT_EQ(objects.size(), 2);
  EXPECT_EQ(objects[1].instance, 2u);
  EXPECT_TRUE(is_near(objects[1].world_from_object[3], {0.5, 0, 0}));
  EXPECT_TRUE(is_near(objects[1].box.max, DVec3(0.125)));
  shot.scene.set_parent(set, shot.scene.create());
  shot.options.ids_of = IdsOf::objects;
  objects = shot.outputs({Output::objects}).objects;
  ASSERT_EQ(objects.size(), 1);
  EXPECT_TRUE(is_near(objects[0].box.max, {9.125, 0.125 * std::numbers::sqrt2, 0.125}));
}

TEST(Annotations, CoverThePlantsThatShowWithTheirOwnPlaces) {
  Shot shot;
  const Field& field = put_in(shot, make_small_wood(), {{3, 0, 0}});
  shot.options.size = {200, 200};
  shot.look({0, 12, 25}, DVec3(0));
  const Rendering drawn = shot.outputs({Output::ids, Output::objects});
  ASSERT_GT(drawn.objects.size(), 20);
  int partly_hidden = 0;
  for (const ObjectAnnotation& object : drawn.objects) {
    const Plant plant =
        field.plant(field.plant_numbered(object.instance.value_or(0)).value_or(PlantId()));
    EXPECT_TRUE(
        is_near(object.world_from_object[3], plant.transform.translation + DVec3(3, 0, 0), 1e-4));
    partly_hidden += object.visible_pixels < object.whole_pixels ? 1 : 0;
  }
  EXPECT_GT(partly_hidden, 3);
}

TEST(Keypoints, AreProjectedAndKnowWhatHidesThem) {
  Shot shot;
  const Entity box = shot.add(make_box(1_m), {}, Transform{{0, 0, -1}});
  shot.add_wall(unlit({1, 1, 1}, 0.3f), 1);
  shot.look({0, 0, 4}, DVec3(0), {Intrinsics{90, 90, 30, 30}});
  const std::vector<Keypoint> keypoints = {
      {box, {0.5, 0.5, 0.5}}, {box, {0.4, 0, -0.5}},   {box},
      {box, DVec3(0), 0.6_m}, {.position = {9, 0, 0}}, {.position = {0, 0, 5}}};
  const std::vector<ProjectedKeypoint> seen =
      project_keypoints(shot.scene, shot.assets, shot.options, keypoints);
  EXPECT_TRUE(
      is_near({seen[0].pixel.value_or(glm::dvec2(0)), seen[0].depth.in_meters()}, {40, 20, 4.5}));
  using enum Visibility;
  const std::array expected = {visible, hidden, hidden, visible, outside, outside};
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_EQ(seen[i].visibility, expected[i]) << i;
  EXPECT_TRUE(seen[4].pixel);
  EXPECT_FALSE(seen[5].pixel);
}

}  // namespace
}  // namespace spinney::test
