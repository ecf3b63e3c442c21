// Files look as their formats say, with no option.

#include <fmt/core.h>

#include <thread>

#include "core/affine.hpp"
#include "support/gltf_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

Shot shot_of(const Model& model) {
  Shot shot;
  instantiate(shot.scene, shot.assets, model);
  return shot;
}

/// Two slopes at a right angle that share the vertices of their ridge, and have no normals.
GltfText make_roof() {
  GltfText file;
  const std::string positions =
      file.add_accessor(packed<float>({-1, -1, 0, 0, -1, 1, 0, 1, 1, 1, -1, 0}), 5126, "VEC3", 4);
  const std::string indices =
      file.add_accessor(packed<std::uint16_t>({0, 1, 2, 1, 3, 2}), 5123, "SCALAR", 6);
  const std::string lift =
      file.add_accessor(packed<float>({0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1}), 5126, "VEC3", 4);
  file.set_primitive(fmt::format(
      R"({{"attributes": {{"POSITION": {}}}, "indices": {}, "targets": [{{"POSITION": {}}}]}})",
      positions, indices, lift));
  return file;
}

Vec3 normal_left_of_the_ridge(Shot shot) { return shot.surfaces().normals.at(30, 50); }

const DVec3 left_slope = glm::normalize(DVec3(-1, 0, 1));

TEST(MissingNormals, AreFlatInEveryPoseAndTakeNoMoreVertices) {
  Shot shot = shot_of(load_text(make_roof().text()));
  const MeshId mesh = shot.scene.meshes()[0];
  EXPECT_EQ(shot.assets.geometries.get(shot.scene.mesh(mesh).geometry).positions().size(), 4);
  EXPECT_TRUE(is_near(shot.surfaces().normals.at(30, 50), left_slope, 1e-3));
  EXPECT_TRUE(is_near(shot.hits_at(-0.05, -0.5).at(0).normal, left_slope));
  shot.scene.set_morph_weights(mesh, std::array{1.0f});
  EXPECT_TRUE(is_near(shot.surfaces().normals.at(30, 50), {0, 0, 1}, 1e-3));
}

TEST(MissingNormals, StayFlatOrSmoothAsTheyWereLoadedInEveryCopy) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("roof.gltf", make_roof().text());
  for (const bool is_smooth : {false, true}) {
    const Model model =
        load_model(path, {.cache = {.folder = folder / "cache"}, .smooth_normals = is_smooth});
    const Vec3 normal = normal_left_of_the_ridge(shot_of(model));
    EXPECT_EQ(normal.z > 0.99f, is_smooth);
    EXPECT_TRUE(is_near(normal_left_of_the_ridge(shot_of(to_static(model))), normal, 0.02));
    for (const Model& source : {model, to_static(model)}) {
      for (const char* name : {"a.glb", "a.json", "a.obj", "a.spny"}) {
        save_model(folder / name, source);
        EXPECT_TRUE(
            is_near(normal_left_of_the_ridge(shot_of(load_model(folder / name))), normal, 0.02))
            << name;
      }
    }
  }
}

TEST(NodeVisibility, HidesANodesMeshesAndLightsAndAllUnderIt) {
  GltfText file;
  file.members["extensionsUsed"] = file.members["extensionsRequired"] =
      R"(["KHR_node_visibility"])";
  file.members["extensions"] = R"({"KHR_lights_punctual": {"lights": [{"type": "directional"}]}})";
  file.members["nodes"] =
      R"([{"mesh": 0}, {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0, "translation": [-1, 0, 0], "extensions": {"KHR_node_visibility": {"visible": true}, "KHR_lights_punctual": {"light": 0}}}])";
  file.members.erase("scenes");
  const ScratchFolder folder;
  EXPECT_TRUE(save_model(folder / "copy.glb", load_text(file.text())).empty());
  for (const Model& model : {load_text(file.text()), load_model(folder / "copy.glb")}) {
    Shot shot = shot_of(model);
    EXPECT_EQ(shot.scene.meshes().size(), 2);
    EXPECT_EQ(shot.pixel_at(0.5, 0.5), shown(Vec3(0)));
    EXPECT_EQ(shot.pixel_at(-0.5, 0.5).alpha, 0);
  }
}

TEST(LinesAndPoints, AddTheirEmissionToTheirColour) {
  for (const Topology topology : {Topology::lines, Topology::points}) {
    Shot shot;
    const Material glowing = {.base_color = {0.25f, 0, 0},
                              .emissive = {0, 1, 1},
                              .emissive_strength = 0.5f,
                              .emissive_map = shot.add_map({{1, 1}, {{255, 255, 0, 255}}}),
                              .line_width = 5,
                              .point_size = 5};
    shot.add(Geometry({.positions = {{0, 0, 0}, {1, 0, 0}}, .topology = topology}), glowing);
    EXPECT_TRUE(is_near(shot.center(), shown({0.25f, 0.5f, 0})));
  }
}

TEST(SceneJsonLights, FadeAsInThreeJs) {
  const ScratchFolder folder;
  const auto brightness = [](const Model& lamp) {
    Shot shot = shot_of(lamp);
    shot.add_wall({.metallic = 0, .roughness = 1, .specular = 0});
    return shot.center();
  };
  const double window = 1 - std::pow(2 / 2.5, 4);
  for (const auto& [members, lux] :
       {std::pair(R"("distance": 2.5)", 8 * window * window / 4), {R"("decay": 3)", 1.0}}) {
    const Model lamp = load_text(fmt::format(
        R"({{"metadata": {{"version": 4.6}}, "object": {{"type": "PointLight", "intensity": 8, "position": [0, 0, 2], {}}}}})",
        members));
    const Pixel expected = shown(Vec3(static_cast<float>(lux / pi)));
    EXPECT_TRUE(is_near(brightness(lamp), expected));
    for (const char* name : {"a.json", "a.glb", "a.spny"}) {
      save_model(folder / name, lamp);
      EXPECT_TRUE(is_near(brightness(load_model(folder / name)), expected)) << name;
    }
  }
}

/// A grey square under one light, and an unlit one to its left.
Model make_lit_square(std::string_view type, double intensity, double distance = 7) {
  GltfText file;
  file.members["meshes"] =
      R"([{"primitives": [{"attributes": {"POSITION": 0}, "indices": 2, "material": 0}]},
                              {"primitives": [{"attributes": {"POSITION": 0}, "indices": 2, "material": 1}]}])";
  file.members["materials"] =
      R"([{"pbrMetallicRoughness": {"baseColorFactor": [0.4, 0.4, 0.4, 1], "metallicFactor": 0}},
      {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}])";
  file.members["extensions"] =
      fmt::format(R"({{"KHR_lights_punctual": {{"lights": [{{"type": "{}", "intensity": {}}}]}}}})",
                  type, intensity);
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 1, "translation": [-1, 0, 0]},
      {"extensions": {"KHR_lights_punctual": {"light": 0}}, "translation": [0.5, 0.5, )" +
                          std::to_string(distance) + "]}]";
  file.members.erase("scenes");
  return load_text(file.text());
}

TEST(Exposure, ShowsAFileInRealUnitsAsOneInPlainUnitsLooks) {
  Shot plain = shot_of(make_lit_square("directional", pi));
  plain.options.environment = Environment::studio();
  const Image expected = plain.picture();
  // Blender's default sun and lamp.
  for (const auto& [type, intensity, lux] :
       {std::tuple("directional", 2049.0, 2049.0), {"point", 54351, 54351 / 49.0}}) {
    Shot shot = shot_of(make_lit_square(type, intensity));
    shot.options = plain.options;
    const float exposure = exposure_of(shot.scene, shot.options);
    EXPECT_NEAR(exposure * lux / pi, 1, 0.01);
    const Image picture = shot.picture();
    EXPECT_LE(largest_difference(picture, expected), 2);
    const RenderPass pass = {.target = RenderTarget({64, 64}, 1),
                             .camera = shot.options.camera,
                             .tone_map = ToneMap::none};
    Engine().process(shot.scene, shot.assets, {{{"", {pass}}}});
    EXPECT_EQ(pass.target.picture(), picture);
    shot.options.exposure = exposure;
    EXPECT_EQ(shot.picture(), picture);
    shot.options.exposure = 1;
    EXPECT_EQ(shot.pixel_at(0.5, 0.5), shown(Vec3(1)));
    EXPECT_TRUE(is_near(shot.pixel_at(-0.5, 0.5), shown({0.5f, 0, 0})));
  }
}

TEST(Exposure, GoesByWhatALampBurnsHoweverLargeTheFloorIs) {
  for (const float side : {20.0f, 200.0f, 20'000.0f}) {
    const ScratchFolder folder;
    Shot shot;
    shot.add(make_plane({meters(side), meters(side)}), {});
    shot.add_light({.type = LightType::point, .intensity = 54351}, {{1, 2, 6}});
    save_scene(folder / "a.glb", shot.scene, shot.assets);
    const double under_the_lamp = load_model(folder / "a.glb").exposure() * 54351 / 36 / pi;
    EXPECT_TRUE(under_the_lamp >= 1 && under_the_lamp < 2.5) << side << ": " << under_the_lamp;
  }
}

TEST(Exposure, DarkensOnlyWhatIsInRealUnits) {
  const Model daylight = make_lit_square("directional", 2049);
  for (const float nits : {0.25f, 0.25f / daylight.exposure()}) {
    Shot shot = shot_of(daylight);
    shot.add(make_plane(), {.base_color = {0, 0, 0}, .emissive = {0, nits, 0}, .specular = 0},
             {{0.5, -0.5, 0}});
    shot.options.environment = Environment(HdrImage{{4, 2}, std::vector<Color>(8, {0, 0, nits})});
    shot.options.background = EnvironmentBackground();
    EXPECT_TRUE(is_near(shot.pixel_at(-0.5, -0.5), shown({0, 0, 0.25f})));
    EXPECT_NEAR(shot.pixel_at(0.5, -0.5).green, shown({0, 0.25f, 0}).green, 1);
  }
}

TEST(Exposure, IsOneForOtherFilesAndWhereTheProgramSetsLights) {
  EXPECT_EQ(make_lit_square("directional", 10).exposure(), 1);
  EXPECT_EQ(make_lit_square("point", 500).exposure(), 1);
  EXPECT_EQ(make_lit_square("point", 100, 1).exposure(), 1);
  EXPECT_LT(make_lit_square("point", 290, 0.3).exposure(), 0.01);
  const Model daylight = make_lit_square("directional", 2049);
  Shot unlit_copy;
  instantiate(unlit_copy.scene, unlit_copy.assets, daylight, {.lights = false});
  EXPECT_EQ(exposure_of(unlit_copy.scene, {}), 1);
  Shot shot = shot_of(daylight);
  const Entity own = shot.add_light({.intensity = 3});
  EXPECT_EQ(exposure_of(shot.scene, {}), 1);
  shot.scene.destroy(own);
  EXPECT_EQ(exposure_of(shot.scene, {}), daylight.exposure());
}

TEST(ColladaCameras, KeepTheirAspectRatio) {
  for (const char* lens :
       {"<perspective><yfov>40</yfov><aspect_ratio>2</aspect_ratio></perspective>",
        "<orthographic><xmag>4</xmag><ymag>2</ymag></orthographic>"}) {
    const Model model = load_text(fmt::format(
        R"(<COLLADA><library_cameras><camera id="c"><optics><technique_common>{}</technique_common></optics></camera></library_cameras>
        <library_visual_scenes><visual_scene id="s"><node id="n" name="n"><instance_camera url="#c"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
        lens));
    ASSERT_EQ(model.cameras().size(), 1);
    EXPECT_EQ(picture_size_for(model.cameras()[0].camera), (Size{1024, 512}));
  }
}

TEST(PictureProgress, RisesToOneAndLetsAnotherThreadCancel) {
  Shot shot = make_busy_shot(1);
  Engine engine({.threads = 1});
  Progress progress;
  shot.options.progress = &progress;
  const Image whole = engine.render(shot.scene, shot.assets, shot.options);
  EXPECT_EQ(progress.share(), 1);

  RenderOptions large = shot.options;
  large.size = {4000, 4000};
  progress.start();
  const std::jthread canceller([&] {
    while (progress.share() == 0) std::this_thread::yield();
    progress.cancel();
  });
  EXPECT_ERROR(engine.render(shot.scene, shot.assets, large), "render: it was cancelled");
  EXPECT_LT(progress.share(), 0.9);
  EXPECT_ERROR(engine.render_surfaces(shot.scene, shot.assets, shot.options), "cancelled");
  shot.options.progress = nullptr;
  EXPECT_EQ(engine.render(shot.scene, shot.assets, shot.options), whole);
}

}  // namespace
}  // namespace spinney::test
