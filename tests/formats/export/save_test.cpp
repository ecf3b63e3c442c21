#include "assets/model_data.hpp"
#include "support/animated_gltf.hpp"
#include "support/layered_scene.hpp"
#include "support/sample_scene.hpp"

namespace spinney::test {
namespace {

namespace fs = std::filesystem;

Entity find(const Scene& scene, std::string_view name) {
  Entity root = scene.mesh(scene.meshes()[0]).node;
  while (scene.parent(root)) root = scene.parent(root);
  return scene.find_child(root, name);
}

class Saving : public testing::Test {
 protected:
  /// Returns the warnings, on one line.
  [[nodiscard]] std::string save(const Shot& shot, std::string_view name) const {
    std::string all;
    for (const std::string& line : save_scene(folder / name, shot.scene, shot.assets)) {
      all += line + "; ";
    }
    return all;
  }

  [[nodiscard]] Shot copy_of(const Shot& shot, std::string_view name) const {
    static_cast<void>(save(shot, name));
    return load_like(shot, folder / name);
  }

  ScratchFolder folder;
};

void expect_all_of_the_sample(Shot& copy) {
  Shot sample = make_sample_scene();
  EXPECT_LE(largest_difference(copy.picture(), sample.picture()), 2);
  const Scene& scene = copy.scene;
  const BatchedMesh& batch = *scene.batch(scene.meshes(find(scene, "batch")).at(0));
  EXPECT_EQ(std::tuple(batch.count(), batch.contains(1), batch.is_visible(2), batch.color(3)),
            std::tuple(4, false, false, Color{0, 1, 1}));
  EXPECT_EQ(batch.limits(), (BatchLimits{5, 40, 60}));
  EXPECT_EQ(batch.geometry_ranges().at(1).vertices.start, 6);
  const LodLevel& far = scene.lod(find(scene, "levels"))->levels()[1];
  EXPECT_EQ(std::pair(far.distance, far.hysteresis), std::pair(20_m, 0.1));
  EXPECT_EQ(scene.instances(scene.meshes(find(scene, "sheared")).at(0))->morph_weights(1)[0], 1);
  EXPECT_EQ(scene.materials(scene.meshes(find(scene, "listed")).at(0)).size(), 5);
  EXPECT_FALSE(scene.is_visible(find(scene, "hidden")));
  EXPECT_EQ(scene.layers(find(scene, "overlay")), 2);
}

TEST_F(Saving, KeepsAllOfASceneInSpnyAndSceneJson) {
  for (const char* name : {"a.spny", "a.JSON"}) {
    SCOPED_TRACE(name);
    Shot copy = copy_of(make_sample_scene(), name);
    expect_all_of_the_sample(copy);
  }
}

TEST_F(Saving, OpensTheScenesOfVersionOneWhole) {
  for (const char* name : {"version_1_scene.spny", "version_1_scene.json"}) {
    SCOPED_TRACE(name);
    Shot stored = load_like(make_sample_scene(), fs::path(SPINNEY_TEST_FILES) / name);
    expect_all_of_the_sample(stored);
  }
}

TEST_F(Saving, KeepsThePictureInGltfAndNamesWhatIsLost) {
  Shot sample = make_sample_scene();
  for (const char* name : {"a.glb", "a b%.gltf"}) {
    EXPECT_LE(largest_difference(copy_of(sample, name).picture(), sample.picture()), 2) << name;
  }
  const std::string warnings = save(sample, "a.glb");
  for (const char* loss : {"a.glb: glTF has no levels of detail", "hidden nodes", "layers",
                           "batched", "Blinn-Phong", "fog", "ambient", "shear", "wireframe"}) {
    EXPECT_TRUE(contains(warnings, loss));
  }
  EXPECT_EQ(save(load_like(sample, folder.write("plain.gltf", GltfText().text())), "b.glb"), "");
}

TEST_F(Saving, KeepsABusyPicture) {
  Shot busy = make_busy_shot(1);
  const Image expected = busy.picture();
  EXPECT_EQ(copy_of(busy, "a.spny").picture(), expected);
  for (const char* name : {"a.glb", "a.json"}) {
    EXPECT_LT(count_differing(copy_of(busy, name).picture(), expected, 16), 300) << name;
  }
}

TEST_F(Saving, KeepsFilmsAnisotropyTranslucencyAndTheSizesOfLights) {
  Shot shot = make_layered_scene(true);
  shot.add(make_plane(), {.transmission = 1, .dispersion = 0.5f}, {{0, 0, 50}});
  const Image expected = shot.picture();
  for (const char* name : {"a.spny", "a.glb", "a.json"}) {
    SCOPED_TRACE(name);
    EXPECT_LE(largest_difference(copy_of(shot, name).picture(), expected), 2);
    const ModelData model = ModelData::of(load_model(folder / name));
    EXPECT_TRUE(model.warnings.empty());
    EXPECT_EQ(model.surfaces.back().material.dispersion, 0.5f);
    EXPECT_EQ(model.lights.size(), 5);
    const auto light_of = [&](LightType type) {
      return std::ranges::find(model.lights, type, [](auto& named) { return named.light.type; })
          ->light;
    };
    EXPECT_EQ(light_of(LightType::point).radius, 0.125_m);
    EXPECT_EQ(light_of(LightType::directional).angular_diameter, radians(0.25));
  }
  EXPECT_TRUE(contains(save(shot, "a.glb"), "rectangular light"));
  EXPECT_TRUE(contains(save(shot, "a.json"), "diffuse transmission"));
}

TEST_F(Saving, GivesGltfTheTangentsAndTheVolumeThatItsExtensionsRequire) {
  Shot shot;
  shot.add_wall({.transmission = 1, .anisotropy = 1, .dispersion = 1});
  static_cast<void>(save(shot, "a.gltf"));
  EXPECT_TRUE(contains(folder.read("a.gltf"), "TANGENT"));
  EXPECT_TRUE(contains(folder.read("a.gltf"), "KHR_materials_volume"));
}

TEST_F(Saving, KeepsSkinsMorphsAndClipsInEitherHandedness) {
  const Model puppet = load_text(make_puppet().text());
  const auto posed = [](const Model& model, const char* clip) {
    Shot shot;
    set_animation_time(shot.scene, instantiate(shot.scene, shot.assets, model).root, 0.4_s, clip);
    return bounds(shot.scene, shot.assets);
  };
  for (const char* name : {"a.glb", "a.json"}) {
    save_model(folder / name, with_other_handedness(puppet));
    const Model copy = load_model(folder / name);
    for (const char* clip : {"Slide", "Nod", "Lean"}) {
      EXPECT_TRUE(is_near(posed(copy, clip).min, posed(puppet, clip).min)) << name << clip;
      EXPECT_TRUE(is_near(posed(copy, clip).max, posed(puppet, clip).max)) << name << clip;
    }
    EXPECT_EQ(copy.clips()[1].length, 2_s);
    EXPECT_EQ(std::pair(copy.cameras().size(), copy.light_count()), std::pair(1ul, 1ul));
  }
}

TEST_F(Saving, WritesTheRestPoseAndItsMaterialsAsObj) {
  const Shot sample = make_sample_scene();
  const std::string warnings = save(sample, "a b.obj");
  for (const char* loss : {"OBJ has no clips", "lights", "instances", "skins", "layers, such as"}) {
    EXPECT_TRUE(contains(warnings, loss));
  }
  const Shot copy = load_like(sample, folder / "a b.obj");
  EXPECT_TRUE(load_model(folder / "a b.obj").warnings().empty());
  EXPECT_TRUE(
      is_near(bounds(copy.scene, copy.assets).min, bounds(sample.scene, sample.assets).min));
  EXPECT_TRUE(
      is_near(bounds(copy.scene, copy.assets).max, bounds(sample.scene, sample.assets).max));
}

TEST_F(Saving, KeepsAMaterialListAndAMapsPlaceInEveryFormat) {
  Shot shot;
  TextureMap map = shot.add_map(Random(2).image({4, 4}));
  map.rotation = 30_deg;
  map.offset = {0.3f, 0};
  const Entity box = shot.add(make_box(), {}, {.rotation = rotation_about({1, 2, 0.3f}, 40_deg)});
  std::vector<MaterialId> list;
  list.reserve(6);
  for (int i = 0; i < 6; ++i) {
    list.push_back(shot.assets.materials.add({.name = "side",
                                              .shading = Shading::blinn_phong,
                                              .base_color = {1, 0.2f * static_cast<float>(i), 0},
                                              .base_color_map = map}));
  }
  shot.scene.set_materials(shot.scene.meshes(box)[0], list);
  shot.options.environment = Environment::studio();
  for (const char* name : {"a.glb", "a.obj", "a.json"}) {
    static_cast<void>(save(shot, name));
    Shot copy;
    copy.options = shot.options;
    const Entity node = load_static(copy.scene, copy.assets, folder / name);
    EXPECT_EQ(copy.scene.materials(copy.scene.meshes(node).at(0)).size(), 6) << name;
    EXPECT_LE(largest_difference(copy.picture(), shot.picture()), 2) << name;
  }
}

TEST_F(Saving, KeepsNamesAsText) {
  const std::string name = "</script>\"\\\nf 1 1 1\nnewmtl x #é\\";
  Shot shot;
  shot.scene.set_name(shot.add(make_plane(), {.name = name}), name);
  for (const char* file : {"a.gltf", "a.json"}) {
    const Shot copy = copy_of(shot, file);
    const Mesh& mesh = copy.scene.mesh(copy.scene.meshes().at(0));
    EXPECT_EQ(copy.scene.name(mesh.node), name);
    EXPECT_EQ(copy.assets.materials.get(mesh.material).name, name);
    EXPECT_EQ(folder.read(file).find('<'), std::string::npos);
  }
  const Shot copy = copy_of(shot, "a\nb#.obj");
  EXPECT_EQ(triangle_count(copy.scene, copy.assets), 2);
  EXPECT_EQ(copy.assets.materials.get(copy.scene.mesh(copy.scene.meshes()[0]).material).name,
            "</script>\"__f 1 1 1_newmtl x _é_");
}

TEST_F(Saving, TakesASubtreeWhereItIsAndAnEmptyScene) {
  Shot shot;
  for (const char* name : {"a.glb", "a.gltf", "a.json", "a.spny"}) {
    EXPECT_EQ(copy_of(shot, name).scene.meshes().size(), 0);
  }
  const Entity above = shot.add(make_box(), {}, {{1e6, 0, 0}});
  const Entity part = shot.add(make_plane(), {}, {{0, 2, 0}});
  shot.scene.set_parent(part, above);
  save_scene(folder / "part.glb", shot.scene, shot.assets, part);
  const Shot copy = load_like(shot, folder / "part.glb");
  EXPECT_TRUE(is_near(bounds(copy.scene, copy.assets).min, {1e6 - 0.5, 1.5, 0}));
  shot.scene.set_skeletal(part, {{above}});
  EXPECT_ERROR(save_scene(folder / "part.glb", shot.scene, shot.assets, part), "joint 0");
}

TEST_F(Saving, LeavesEveryFileAsItWasWhenItFails) {
  GltfText file;
  file.add_view("not written again");
  folder.write("b.bin", file.buffer);
  const Model model = load_model(folder.write("a.gltf", file.text("b.bin")));
  EXPECT_ERROR(save_model(folder / "b.bin", model), "b.bin: this file is one of the inputs");
  EXPECT_ERROR(save_model(folder / "a.fbx", model), "a.fbx: a model's name must end in");
  fs::create_directory(folder / "c.obj");
  EXPECT_ERROR(save_model(folder / "c.obj", model), "folder");
  EXPECT_EQ(folder.entry_count(), 3);
  // An input is spared also where it belongs to the model that is replaced.
  folder.write("b.gltf", file.text("b.bin"));
  save_model(folder / "b.gltf", model);
  EXPECT_EQ(load_model(folder / "b.gltf").side_files()[0].filename(), "b-2.bin");
  EXPECT_EQ(folder.read("b.bin"), file.buffer);

  Shot deep;
  Entity node;
  for (int i = 0; i < 600; ++i) node = deep.scene.create({}, {}, node);
  EXPECT_ERROR(save(deep, "deep.json"), "deep.json: Scene JSON nests");
}

}  // namespace
}  // namespace spinney::test
