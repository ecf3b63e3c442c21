// KHR_animation_pointer.

#include <fmt/format.h>

#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

struct PointerKeys {
  std::string pointer;
  std::vector<float> values;  ///< At 0 and 1 s.
  std::string interpolation = "LINEAR";
};

/// The puppet with a textured material, and one clip "Change".
GltfText make_pointed(const std::vector<PointerKeys>& all) {
  GltfText file = make_puppet();
  file.members["images"] =
      R"([{"uri": "data:image/png;base64,)" + base64(png_of(Random(1).image({2, 2}))) + R"("}])";
  file.members["textures"] = R"([{"source": 0}])";
  file.members["materials"] = R"([{"name": "cloth", "emissiveTexture": {"index": 0}}])";
  std::string& meshes = file.members["meshes"];
  meshes.insert(meshes.find(R"("attributes")"), R"("material": 0, )");
  file.members["extensionsUsed"] = file.members["extensionsRequired"] =
      R"(["KHR_animation_pointer"])";
  std::vector<std::string> samplers;
  std::vector<std::string> channels;
  for (const auto& [pointer, values, interpolation] : all) {
    const std::size_t width = values.size() / (interpolation == "CUBICSPLINE" ? 6 : 2);
    channels.push_back(fmt::format(R"({{"sampler": {}, "target": {{"path": "pointer",
        "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}}}})",
                                   samplers.size(), pointer));
    samplers.push_back(add_sampler(
        file, {0, 1}, values, width == 1 ? "SCALAR" : fmt::format("VEC{}", width), interpolation));
  }
  file.members["animations"] =
      fmt::format(R"([{{"name": "Change", "samplers": [{}], "channels": [{}]}}])",
                  fmt::join(samplers, ", "), fmt::join(channels, ", "));
  return file;
}

Model make_changeling() {
  return load_text(
      make_pointed(
          {{"/nodes/1/translation", {0, 0, 0, 2, 0, 0}},
           {"/nodes/0/weights/0", {0, 1}},
           {"/nodes/2/extensions/KHR_node_visibility/visible", {0, 1}, "STEP"},
           {"/materials/0/pbrMetallicRoughness/baseColorFactor", {1, 0, 0, 1, 0, 0, 1, 0}},
           {"/materials/0/extensions/KHR_materials_transmission/transmissionFactor", {0, 1}},
           {"/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset", {0, 0, 1, 4}},
           {"/extensions/KHR_lights_punctual/lights/0/intensity", {2, 4}},
           {"/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", {0.5f, 1}},
           {"/cameras/0/perspective/yfov", {1, 0.5f}},
           {"/cameras/0/perspective/zfar", {10, 30}}})
          .text());
}

const Material& material_under(const Shot& shot, Entity root) {
  const MeshId mesh = shot.scene.meshes(shot.scene.find_child(root, "square")).at(0);
  return shot.assets.materials.get(shot.scene.mesh(mesh).material);
}

void expect_half_changed(const Model& model) {
  Shot shot;
  const ModelInstance instance = instantiate(shot.scene, shot.assets, model);
  const Scene& scene = shot.scene;
  const Entity root = instance.root;
  set_animation_time(shot.scene, root, 0.5_s, "Change");
  EXPECT_EQ(scene.transform(scene.find_child(root, "hip")).translation.x, 1);
  EXPECT_EQ(scene.morph_weights(scene.meshes(scene.find_child(root, "square")).at(0))[0], 0.5f);
  EXPECT_FALSE(scene.is_visible(scene.find_child(root, "neck")));
  const Material& material = material_under(shot, root);
  EXPECT_EQ(material.base_color, (Color{0.5f, 0, 0.5f}));
  EXPECT_EQ(std::pair(material.opacity, material.transmission), std::pair(0.5f, 0.5f));
  EXPECT_EQ(material.emissive_map.offset, Vec2(0.5f, 2));
  const std::vector<Entity> nodes = scene.nodes();
  const Light& light =
      *scene.light(*std::ranges::find_if(nodes, [&](Entity node) { return scene.light(node); }));
  EXPECT_EQ(std::pair(light.intensity, light.outer_cone), std::pair(3.0f, radians(0.75)));
  const Camera& camera = *scene.camera(instance.cameras.at(0));
  EXPECT_EQ(std::get<Perspective>(camera.lens).vertical_fov, radians(0.75));
  EXPECT_EQ(camera.far_plane, 20_m);
}

TEST(AnimationPointer, AnimatesNodesMaterialsLightsAndCameras) {
  const Model model = make_changeling();
  EXPECT_TRUE(model.warnings().empty());
  expect_half_changed(model);
}

TEST(AnimationPointer, SurvivesSavingAModelOrAScene) {
  const ScratchFolder folder;
  Shot shot;
  shot.add_wall(unlit());  // So that the scene's numbers are not the model's.
  instantiate(shot.scene, shot.assets, make_changeling());
  for (const char* name : {"a.spny", "a.glb", "a.gltf"}) {
    SCOPED_TRACE(name);
    save_model(folder / name, make_changeling());
    expect_half_changed(load_model(folder / name));
    save_scene(folder / name, shot.scene, shot.assets);
    expect_half_changed(load_model(folder / name));
  }
  // A pointer must lead through objects that are there, even if they hold only defaults.
  const std::string text = folder.read("a.gltf");
  for (const char* object : {"pbrMetallicRoughness", "KHR_materials_transmission",
                             "KHR_texture_transform", "KHR_node_visibility"}) {
    EXPECT_TRUE(contains(text, fmt::format("\"{}\":", object)));
  }
  EXPECT_TRUE(contains(text, "5121"));
  EXPECT_TRUE(
      contains(fmt::format("{}", fmt::join(save_model(folder / "a.json", make_changeling()), "\n")),
               "KHR_animation_pointer"));
}

TEST(AnimationPointer, GivesEachCopyItsOwnValuesAndLeavesTheRestOfAMaterialToTheUser) {
  const Model model = make_changeling();
  Shot before;
  const Entity first = instantiate(before.scene, before.assets, model).root;
  const Entity second = instantiate(before.scene, before.assets, model).root;
  Shot shot = std::move(before);
  const MaterialId id = shot.scene.mesh(shot.scene.meshes().at(0)).material;
  Material edited = shot.assets.materials.get(id);
  edited.roughness = 0.125f;
  shot.assets.materials.set(id, edited);
  animate(shot.scene, first, "Change", {.weight = 0.5});
  animate(shot.scene, second, "Change", {.speed = 0.5});
  Engine({1}).process(shot.scene, shot.assets, {.elapsed = 0.5_s});
  EXPECT_EQ(material_under(shot, first).base_color, (Color{0.75f, 0.5f, 0.75f}));
  EXPECT_EQ(material_under(shot, first).roughness, 0.125f);
  EXPECT_EQ(material_under(shot, second).base_color, (Color{0.75f, 0, 0.25f}));
  release(shot.scene, shot.assets, first);
  EXPECT_FALSE(shot.assets.materials.contains(id));
}

TEST(AnimationPointer, PlaysInPicturesAndFilms) {
  const ScratchFolder folder;
  const GltfText file = make_pointed(
      {{"/materials/0/pbrMetallicRoughness/baseColorFactor", {1, 0, 0, 1, 0, 0, 1, 1}}});
  RenderJob job = {.model = folder.write("a.gltf", file.text()),
                   .size = Size{16, 16},
                   .camera = {.eye = DVec3(0.5, 0.5, 2), .target = DVec3(0.5, 0.5, 0)},
                   .ground = true,
                   .motion = {.time = 0.75_s}};
  const Pixel still = run_job(job).picture.at(8, 8);
  EXPECT_GT(still.blue, still.red);
  job.motion = {.is_film = true, .fps = 4};
  std::vector<Pixel> film;
  run_job(job, {.on_picture = [&](const Image& picture, const RenderOptions&) {
            film.push_back(picture.at(8, 8));
          }});
  ASSERT_EQ(film.size(), 4u);
  EXPECT_GT(film[0].red, film[0].blue);
  EXPECT_TRUE(is_near(film[3], still));
}

TEST(AnimationPointer, HoldsASplineThatOvershootsToWhatIsValid) {
  const std::vector<float> dips = {0, 0.5f, -90, 90, 0.5f, 0};
  const Model model = load_text(
      make_pointed({{"/materials/0/pbrMetallicRoughness/roughnessFactor", dips, "CUBICSPLINE"},
                    {"/extensions/KHR_lights_punctual/lights/0/intensity", dips, "CUBICSPLINE"},
                    {"/cameras/0/perspective/zfar", dips, "CUBICSPLINE"}})
          .text());
  Shot shot;
  const ModelInstance instance = instantiate(shot.scene, shot.assets, model);
  set_animation_time(shot.scene, instance.root, 0.5_s, "Change");
  EXPECT_EQ(material_under(shot, instance.root).roughness, 0);
  EXPECT_EQ(shot.scene.light(shot.scene.find_child(instance.root, "lamp"))->intensity, 0);
  EXPECT_GT(shot.scene.camera(instance.cameras.at(0))->far_plane, 0.1_m);
}

TEST(AnimationPointer, ScalesLengthsWithANormalizedModel) {
  const auto expect_a_quarter = [](Scene& scene, const ModelInstance& instance) {
    set_animation_time(scene, instance.root, 0.5_s, "Change");
    EXPECT_EQ(scene.camera(instance.cameras.at(0))->far_plane, 5_m);
    const std::vector<Entity> nodes = scene.nodes();
    const Entity lamp =
        *std::ranges::find_if(nodes, [&](Entity node) { return scene.light(node); });
    EXPECT_EQ(scene.light(lamp)->intensity, 3.0f / 16);
  };
  Shot shot;
  const ModelInstance instance = instantiate(shot.scene, shot.assets, make_changeling());
  shot.scene.set_transform(instance.root, {.scale = Vec3(4)});
  EXPECT_EQ(normalize_model(shot.scene, shot.assets, instance.root), 0.25);
  expect_a_quarter(shot.scene, instance);

  const ScratchFolder folder;
  save_scene(folder / "a.spny", shot.scene, shot.assets);
  Shot again;
  expect_a_quarter(again.scene,
                   instantiate(again.scene, again.assets, load_model(folder / "a.spny")));
}

TEST(AnimationPointer, ScalesSharedKeysOnceForAnotherUnit) {
  GltfText file = make_pointed(
      {{"/cameras/0/perspective/zfar", {10, 30}}, {"/cameras/0/perspective/znear", {1, 2}}});
  std::string& clips = file.members["animations"];
  clips.replace(clips.find(R"("sampler": 1)"), 12, R"("sampler": 0)");
  const ScratchFolder folder;
  LoadOptions options;
  options.unit = 2_m;
  options.overrule = true;
  const Model model = load_model(folder.write("a.gltf", file.text()), options);
  const std::vector<PointerChannel>& pointers = model.clips()[0].pointers;
  EXPECT_EQ(pointers.at(0).keys->values, (std::vector<float>{20, 60}));
  EXPECT_EQ(pointers.at(0).keys, pointers.at(1).keys);
}

TEST(AnimationPointer, WarnsOfWhatItCannotAnimateAndRefusesKeysOfTheWrongType) {
  for (const char* pointer :
       {"/materials/0/extras/heat", "/materials/1/alphaCutoff", "/materials/00/alphaCutoff",
        "/materials/0/normalTexture/scale", "/cameras/0/orthographic/ymag", "/nodes/0/weights/1",
        "/extensions/KHR_lights_punctual/lights/0/range", "/nodes/9/scale", "/nodes/1", ""}) {
    const Model model = load_text(make_pointed({{pointer, {0, 1}}}).text());
    ASSERT_EQ(model.warnings().size(), 1u) << pointer;
    EXPECT_TRUE(contains(model.warnings()[0], fmt::format("\"{}\" is not supported", pointer)));
    EXPECT_TRUE(model.clips()[0].pointers.empty());
  }
  EXPECT_ERROR(load_text(make_pointed({{"/materials/0/emissiveFactor", {0, 1}}}).text()),
               "samplers[0].output: its accessor's type is SCALAR, but must be VEC3");
}

}  // namespace
}  // namespace spinney::test
