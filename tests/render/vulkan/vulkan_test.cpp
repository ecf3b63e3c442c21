#include "engine/engine_state.hpp"
#include "render/vulkan/free_ranges.hpp"
#include "render/vulkan/twin_renderer.hpp"
#include "support/effect_text.hpp"
#include "support/fields.hpp"
#include "support/layered_scene.hpp"
#include "support/painted_ground.hpp"
#include "support/real_plants.hpp"
#include "support/sample_scene.hpp"

// Drivers are unloaded before their memory is counted, so it would seem to have leaked.
extern "C" const char*
__asan_default_options() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  return "detect_leaks=0";
}

namespace spinney::test {
namespace {

Engine twin_engine(const Tolerance& tolerance = {}) {
  return Engine({.backend = RendererMaker::seal({[=](Workers& workers) {
                   return std::make_unique<TwinRenderer>(workers, tolerance);
                 }})});
}

void expect_agreement(Engine& engine, Shot& shot) {
  EXPECT_NO_THROW(static_cast<void>(engine.render_surfaces(shot.scene, shot.assets, shot.options)));
  EXPECT_NO_THROW(static_cast<void>(engine.render(shot.scene, shot.assets, shot.options)));
}

class OnVulkan : public testing::Test {
 protected:
  [[nodiscard]] vulkan::VulkanRenderer& renderer() {
    return static_cast<vulkan::VulkanRenderer&>(*EngineState::of(engine).renderer);
  }
  [[nodiscard]] vulkan::Context& context() { return renderer().context(); }
  Image draw() { return engine.render(shot.scene, shot.assets, shot.options); }
  std::uint64_t bytes_uploaded_by_a_frame() {
    draw();
    return context().resources.uploaded_bytes();
  }

  Engine engine{{.backend = vulkan_backend({.validate = true})}};
  Shot shot;
};

TEST_F(OnVulkan, GivesEveryOutputThatTheCpuDoes) {
  shot.add(make_sphere(0.5_m), {.emissive = {20, 1, 0}},
           {Affine(to_matrix({{-0.4, 0, 0}})), Affine(to_matrix({{0.3, 0, 1}}))});
  shot.scene.set_parent(shot.scene.nodes()[0], shot.scene.create());
  shot.scene.set_fog(Fog{{0, 0, 1}, LinearFog{0_m, 8_m}});
  shot.options.exposure = 0.25f;
  shot.options.ids_of = IdsOf::objects;
  shot.options.flow_to = engine.snapshot(shot.scene, shot.assets, shot.options);
  const std::vector<Output> all(all_outputs.begin(), all_outputs.end());
  for (const Camera& camera : {Camera(), Camera{Fisheye{{90, 90, 20, 32}}}}) {
    shot.look({0.2, 0, 4}, DVec3(0), camera);
    const Rendering expected = shot.outputs(all);
    const Rendering actual = engine.render_outputs(shot.scene, shot.assets, shot.options, all);
    for_each_output(
        [](Output output, const auto& a, const auto& b) {
          EXPECT_TRUE(output <= Output::radiance || a == b) << name_of(output);
        },
        expected, actual);
    EXPECT_EQ(actual.objects.at(0).mask, expected.objects.at(0).mask);
    EXPECT_TRUE(
        is_near(Vec3(actual.radiance.at(32, 32)), Vec3(expected.radiance.at(32, 32)), 0.03));
    EXPECT_GT(actual.radiance.at(32, 32).r, 5);
    EXPECT_LE(count_differing(actual.color, expected.color, 2), 4);
    const Rendering own = engine.render_outputs(shot.scene, shot.assets, shot.options,
                                                {Output::radiance, Output::ids});
    EXPECT_EQ(own.radiance, actual.radiance);
    EXPECT_EQ(std::ranges::max(own.ids.pixels), std::ranges::max(expected.ids.pixels));
  }
}

TEST(BothRenderers, AreNotSaidToAgreeIfOneIsALevelBrighter) {
  std::vector<Pixel> grey(16, {100, 100, 100, 255});
  const Target target = {.size = {4, 4}, .row_length = 4, .color = grey};
  const Tolerance usual;
  EXPECT_NO_THROW(compare_pictures(target, grey, usual.color, usual.mean));
  EXPECT_ERROR(compare_pictures(target, std::vector<Pixel>(16, {100, 101, 100, 255}), usual.color,
                                usual.mean),
               "1.00 levels on average");
}

TEST(BothRenderers, AgreeOnATurnedAndDimmedEnvironment) {
  Engine engine = twin_engine();
  Shot shot;
  shot.add(make_sphere(), {.metallic = 0.7f, .roughness = 0.3f});
  shot.look({0, 1, 3}, DVec3(0));
  shot.options.size = {200, 200};
  shot.options.background = EnvironmentBackground();
  shot.options.environment =
      Environment::studio().with_rotation(rotation_about({1, 2, 0}, 70_deg)).with_intensity(0.6f);
  expect_agreement(engine, shot);
}

TEST(Vulkan, SaysThatADeviceIsAtFault) {
  Shot shot = make_busy_shot(0);
  EXPECT_KIND(
      Engine({.backend = vulkan_backend({.max_bytes = 1000})}).render(shot.scene, shot.assets),
      device);
}

TEST(BothRenderers, AgreeOnBusyScenes) {
  Engine engine = twin_engine({.color = 0.015});  // Their textures are noise, and their lines many.
  for (unsigned seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Shot shot = make_busy_shot(seed);
    shot.options.samples = seed == 0 ? 1 : 4;
    expect_agreement(engine, shot);
  }
}

TEST(BothRenderers, AgreeOnAllThatAFileCanHold) {
  Engine engine = twin_engine();
  Shot shot = make_sample_scene();
  shot.options.size = {300, 300};
  expect_agreement(engine, shot);
}

TEST(BothRenderers, AgreeOnFilmsAnisotropyTranslucencyAndRectangularLights) {
  Engine engine = twin_engine({.color = 0.001});
  Shot shot = make_layered_scene(false);
  expect_agreement(engine, shot);
  shot = make_layered_scene(true);
  expect_agreement(engine, shot);
  shot.look({-3, 0.5, -4}, DVec3(0));
  expect_agreement(engine, shot);
}

TEST(BothRenderers, AgreeOnParticlesOfEachShapeAndBlend) {
  Engine engine = twin_engine();
  Shot shot;
  shot.add(make_sphere(0.4_m), {.base_color = {0.8f, 0.5f, 0.2f}});
  shot.add(make_plane(), unlit({0, 0.5f, 1}, 0.5f), {{0.4, 0.3, 0.1}});
  shot.add_light({.intensity = 3});
  shot.look({0.5, 0.5, 3}, DVec3(0));
  shot.options.size = {300, 300};
  Effect& effect = shot.scene.set_effect(shot.scene.create(),
                                         Effect(load_effect_text(busy_project().efkproj())));
  for (const int frame : {12, 20, 28}) {
    SCOPED_TRACE(frame);
    effect.set_time(frames(frame + 0.5));
    expect_agreement(engine, shot);
    shot.options.samples = 4;
    shot.options.tone_map = ToneMap::neutral;
    shot.options.background = Color{0.2f, 0.3f, 0.4f};
    if (frame == 20) {
      shot.scene.set_fog(Fog{.color = {0.6f, 0.6f, 0.6f}, .thickness = LinearFog{1_m, 6_m}});
    }
  }
}

TEST(BothRenderers, AgreeOnAWoodFarFromTheOrigin) {
  Engine engine = twin_engine();
  const DVec3 far(1e5, 0, -1e5);
  Shot shot;
  put_in(shot, make_small_wood(), {far, rotation_about({0, 1, 0}, 20_deg), {-1, 1, 1}});
  shot.add_light({.intensity = 3, .cast_shadow = true}, look_at({1, 1, 0.5}, DVec3(0)));
  shot.look(far + DVec3(5, 12, 30), far);
  shot.options.size = {300, 200};
  shot.options.samples = 4;
  expect_agreement(engine, shot);
}

#ifndef SPINNEY_SANITIZED
TEST(BothRenderers, AgreeOnTheDemoWorld) {
  World world = grow_world(SPINNEY_DEMO_RECIPE);
  Scene scene;
  instantiate(scene, std::move(world.field), world.setting);
  const RenderOptions options = {.size = {480, 270},
                                 .environment = make_environment(world.setting),
                                 .background = EnvironmentBackground()};
  EXPECT_NO_THROW(static_cast<void>(twin_engine().render(scene, {}, options)));
}
#endif

TEST(BothRenderers, AgreeOnPaintedGroundWithAllItsMaps) {
  Shot shot;
  shot.options.size = {160, 120};
  add_painted_cone(shot);
  Engine engine = twin_engine();
  expect_agreement(engine, shot);
}

TEST(BothRenderers, AgreeOnRealPlantsInTheWind) {
  Field field;
  set_ground(field, {-20, -20}, 41, [](int, int) { return 0; });
  const std::size_t tree =
      field.add_type(make_plant_type(card_tree(), {.distances = {20_m, 28_m}}));
  field.paint(tree, Disc{{0, -6}, 12_m}, {.density = 0.02, .tilt = 10_deg});
  field.paint(field.add_type({.levels = {{atlas_grass()}}}), Disc{{0, 12}, 4_m}, {.density = 1});
  field.set_wind({.strength = 20});
  field.set_time(2_s);
  Shot shot;
  put_in(shot, std::move(field));
  shot.add_light({.intensity = 3, .cast_shadow = true}, look_at({1, 1, -1}, DVec3(0)));
  shot.look({0, 2, 20}, {0, 3, 0});
  shot.options.size = {300, 200};
  Engine engine = twin_engine({.color_among_plants = 0.005});
  expect_agreement(engine, shot);
  // A device chooses where a partly covered pixel looks up its shadow, and here most pixels are
  // that.
  shot.options.samples = 4;
  shot.options.shadows = false;
  expect_agreement(engine, shot);
}

TEST(BothRenderers, AreToldApartByTheTwin) {
  Shot shot = make_busy_shot(1);
  EXPECT_ERROR(twin_engine({0, 0}).render(shot.scene, shot.assets, shot.options), "differ in");
}

TEST_F(OnVulkan, AStillSceneUploadsNothingAgain) {
  shot = make_busy_shot(0);
  EXPECT_GT(bytes_uploaded_by_a_frame(), 10'000);
  EXPECT_EQ(bytes_uploaded_by_a_frame(), 0);
  EXPECT_LE(context().memory.taken().second, 4);
}

TEST_F(OnVulkan, AnEditUploadsOneCellAndWhatIsGoneIsFreed) {
  Field& field = put_in(shot, make_small_wood());
  shot.look({0, 150, 1}, DVec3(0));
  draw();
  EXPECT_LT(renderer().draw_count(), 12);
  field.paint(0, Disc{{16, 16}, 3_m}, {.density = 1});
  EXPECT_EQ(bytes_uploaded_by_a_frame(),
            sizeof(PackedPlant) * field.find(Rectangle{{0, 0}, {32, 32}}).size());

  const ScratchFolder folder;
  save_world(folder.path(), field);
  field.set_streaming({0});
  EXPECT_GT(context().resources.count(), 20);
  for (int i = 0; i < 90; ++i) draw();
  EXPECT_LE(context().resources.count(), 2);
}

TEST_F(OnVulkan, TwoFramesAreInFlightAndEachGetsItsOwnPicture) {
  const Entity wall = shot.add_wall(unlit({1, 0, 0}));
  const auto start = [&](const RenderTarget& target) {
    engine.process(
        shot.scene, shot.assets,
        {{{"", {{.target = target, .camera = shot.options.camera, .tone_map = ToneMap::none}}}}});
  };
  const RenderTarget first({16, 16});
  const RenderTarget second({16, 16});
  start(RenderTarget({8, 8}));
  start(first);
  shot.scene.destroy(wall);
  shot.add_wall(unlit({0, 0, 1}));
  start(second);
  EXPECT_TRUE(context().slots[0].is_in_flight() && context().slots[1].is_in_flight());
  EXPECT_EQ(first.picture().at(8, 8), shown({1, 0, 0}));
  engine = Engine();
  EXPECT_EQ(second.picture().at(8, 8), shown({0, 0, 1}));
}

TEST_F(OnVulkan, TooLittleMemoryIsAnErrorThatTheEngineSurvives) {
  engine = Engine({.backend = vulkan_backend({.validate = true, .max_bytes = 150 << 20})});
  shot.add_wall(unlit({0, 1, 0}));
  const Image small = draw();
  shot.options.size = {4000, 4000};
  EXPECT_ERROR(draw(), "Vulkan: there is not enough memory");
  shot.options.size = small.size;
  EXPECT_EQ(draw(), small);
}

TEST_F(OnVulkan, WhatIsNoLongerDrawnMakesRoom) {
  engine = Engine({.backend = vulkan_backend({.validate = true, .max_bytes = 200 << 20})});
  GeometryData data = {.positions = {{-1, -1, -1}, {1, -1, -1}, {0, 1, -1}}, .indices = {0, 1, 2}};
  data.positions.resize(1'500'000);
  std::vector<Shot> shots(8);  // They stay, so that no two share an address.
  for (Shot& one : shots) {
    one.add(Geometry(data), unlit({0, 1, 0}));
    one.look(DVec3(0), {0, 0, -1});
    const Image picture = engine.render(one.scene, one.assets, one.options);
    EXPECT_EQ(picture.at(picture.size.width / 2, picture.size.height / 2), shown({0, 1, 0}));
  }
  EXPECT_LT(context().resources.count(), 2 * shots.size());
}

TEST_F(OnVulkan, SamplesOutlastAnyNumberOfOtherPasses) {
  shot.add_wall(unlit({1, 0, 0}));
  const RenderPass first = {
      .target = RenderTarget({16, 16}), .camera = shot.options.camera, .tone_map = ToneMap::none};
  RenderPass other = first;
  other.target = RenderTarget({16, 16});
  std::vector passes(100, other);
  passes.front() = passes.back() = first;
  passes.back().clear = {false, false};
  passes.back().entities.emplace();
  // These two keep samples of their own, which would take the place of any that had been freed.
  passes[97] = passes[98] = passes.back();
  passes[97].target = passes[98].target = RenderTarget({16, 16});
  engine.process(shot.scene, shot.assets, {{{"", passes}}});
  EXPECT_EQ(first.target.picture().at(8, 8), shown({1, 0, 0}));
}

TEST_F(OnVulkan, ALostDeviceIsAnError) {
  draw();
  context().device.vkQueueSubmit = [](VkQueue, std::uint32_t, const VkSubmitInfo*, VkFence) {
    return VK_ERROR_DEVICE_LOST;
  };
  EXPECT_ERROR(draw(), "the device was lost");
}

TEST_F(OnVulkan, AMessageOfTheValidationLayerIsThrown) {
  const vulkan::Device& device = context().device;
  const std::shared_ptr<const vulkan::Slice> slice =
      context().memory.make_buffer(vulkan::Place::device, 64);
  vulkan::FrameSlot& slot = context().slots[0];
  slot.begin();
  const VkBufferCopy half = {slice->offset, slice->offset + 32, 32};
  for (int i = 0; i < 2; ++i) {
    device.vkCmdCopyBuffer(slot.commands(), slice->buffer, slice->buffer, 1, &half);
  }
  EXPECT_ERROR(slot.submit(), "SYNC-HAZARD-WRITE-AFTER-WRITE");
}

TEST(VulkanDevices, AreChosenByNameOrIndex) {
  const std::vector<VulkanDevice> devices = list_vulkan_devices();
  ASSERT_FALSE(devices.empty());
  EXPECT_NO_THROW(Engine({.backend = vulkan_backend({devices[0].name.substr(1, 5)})}));
  EXPECT_ERROR(Engine({.backend = vulkan_backend({devices.size()})}), devices[0].name);
}

TEST(FreeRanges, NeverOverlapAndJoinAgain) {
  vulkan::FreeRanges ranges(4096);
  std::map<std::uint64_t, std::uint64_t> taken;
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto size = static_cast<std::uint64_t>(random.below(200)) + 1;
    if (const std::optional<std::uint64_t> start = ranges.take(size, 16)) {
      const auto entry = taken.emplace(*start, size).first;
      ASSERT_TRUE(*start % 16 == 0 && entry->second == size);
      ASSERT_LE(*start + size, std::next(entry) != taken.end() ? std::next(entry)->first : 4096);
      ASSERT_TRUE(entry == taken.begin() ||
                  std::prev(entry)->first + std::prev(entry)->second <= *start);
    } else {
      const auto entry = std::next(taken.begin(), random.below(static_cast<int>(taken.size())));
      ranges.give_back(entry->first, entry->second);
      taken.erase(entry);
    }
  }
  for (const auto& [start, size] : taken) ranges.give_back(start, size);
  EXPECT_EQ(ranges.take(4096, 1), 0);
}

}  // namespace
}  // namespace spinney::test
