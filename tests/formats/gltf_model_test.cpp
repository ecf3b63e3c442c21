// What can be asked of a whole model: scenes, variants, pictures, one mesh, the other hand.

#include <fmt/core.h>

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

Model load_with(const GltfText& file, const LoadOptions& options) {
  const std::string text = file.text();
  return load_model(ModelBytes{as_bytes(text)}, options);
}

/// The puppet, with a mirrored and instanced square of another material, and lines.
GltfText make_crowd() {
  GltfText file = make_puppet();
  const std::string places =
      file.add_accessor(packed<float>({0, 0, 0, 0.3f, 1.2f, -1}), 5126, "VEC3", 2);
  file.members["materials"] =
      R"([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}])";
  file.members["meshes"].pop_back();
  file.members["meshes"] +=
      R"(, {"primitives": [{"attributes": {"POSITION": 0}, "indices": 2, "material": 0},
      {"attributes": {"POSITION": 0}, "mode": 1}]}])";
  file.members["nodes"].pop_back();
  file.members["nodes"] +=
      fmt::format(R"(, {{"mesh": 1, "scale": [-1, 1, 1], "rotation": [0, 0.2, 0, 0.98],
      "extensions": {{"EXT_mesh_gpu_instancing": {{"attributes": {{"TRANSLATION": {}}}}}}}}}])",
                  places);
  file.members["nodes"].insert(file.members["nodes"].find("\"skin\""), R"("weights": [0.25], )");
  file.members.erase("scenes");
  return file;
}

TEST(StaticLoad, IsOneMeshThatLooksLikeTheModelAtRest) {
  const ScratchFolder folder;
  const auto path = folder.write("crowd.glb", make_crowd().glb());
  Shot animated;
  Shot baked;
  instantiate(animated.scene, animated.assets, load_model(path), {.lights = false});
  const Entity node = load_static(baked.scene, baked.assets, path);
  animated.options = baked.options = {.size = {96, 96}};
  EXPECT_LE(count_differing(baked.picture(), animated.picture(), 1), 96);  // Lines tie with edges.
  EXPECT_TRUE(
      is_near(bounds(baked.scene, baked.assets).max, bounds(animated.scene, animated.assets).max));
  EXPECT_EQ(baked.scene.entity_count(), 1u);

  const MeshId mesh = baked.scene.meshes(node).at(0);
  const Geometry& geometry = baked.assets.geometries.get(baked.scene.mesh(mesh).geometry);
  EXPECT_TRUE(std::ranges::equal(geometry.groups(),
                                 std::array{GeometryGroup{0, 6, 0}, GeometryGroup{6, 12, 1}}));
  EXPECT_EQ(baked.assets.materials.get(baked.scene.materials(mesh)[1]).base_color,
            (Color{1, 0, 0}));
  EXPECT_FALSE(geometry.is_skinned() || geometry.morph_target_count() > 0);
  std::uint32_t next = 0;
  for (const std::uint32_t index : geometry.indices()) {
    ASSERT_LE(index, next);
    if (index == next) ++next;
  }
  EXPECT_EQ(next, geometry.positions().size());
}

TEST(LeftHanded, IsTheMirrorImageInEveryPoseWithCamerasTurnedRound) {
  std::array<Shot, 2> shots;
  std::array<DAffine, 2> cameras{};
  for (std::size_t hand = 0; hand < 2; ++hand) {
    Shot& shot = shots[hand];
    const ModelInstance instance =
        instantiate(shot.scene, shot.assets, load_with(make_crowd(), {.left_handed = hand == 1}));
    shot.look({0, 1, 5}, {0, 1, 0}, {Orthographic{5_m}});
    cameras[hand] = shot.scene.world_matrix(instance.cameras[0]);
  }
  EXPECT_TRUE(is_near(cameras[1][2], -cameras[0][2] * DVec3(-1, 1, 1)));
  EXPECT_TRUE(is_near(cameras[1][1], cameras[0][1] * DVec3(-1, 1, 1)));
  for (const Duration time : {0.7_s, 2.3_s, 3.4_s}) {
    for (Shot& shot : shots) {
      set_animation_time(shot.scene,
                         shot.scene.parent(shot.scene.mesh(shot.scene.meshes().at(0)).node), time);
    }
    Random random(1);
    int hits = 0;
    for (int i = 0; i < 200; ++i) {
      const DVec3 at = random.in_cube(2) + Vec3(0.5, 1, 0);
      const auto right =
          raycast(shots[0].scene, shots[0].assets, {{at.x, at.y, 5}}, {.threshold = 0_m});
      const auto left =
          raycast(shots[1].scene, shots[1].assets, {{-at.x, at.y, 5}}, {.threshold = 0_m});
      ASSERT_EQ(left.size(), right.size());
      if (left.empty()) continue;
      ++hits;
      EXPECT_TRUE(is_near(left[0].normal, right[0].normal * Vec3(-1, 1, 1)));
      EXPECT_TRUE(is_near(Vec3(left[0].uv, left[0].point.z), Vec3(right[0].uv, right[0].point.z)));
    }
    EXPECT_GT(hits, 10);
  }
}

TEST(LeftHanded, TwiceIsTheOriginal) {
  const Model model = load_text(make_crowd().text());
  const Model again = with_other_handedness(with_other_handedness(model));
  const ModelData& a = ModelData::of(model);
  const ModelData& b = ModelData::of(again);
  EXPECT_TRUE(
      std::ranges::equal(a.geometries, b.geometries, {}, &Geometry::to_data, &Geometry::to_data));
  EXPECT_TRUE(
      std::ranges::equal(a.nodes, b.nodes, [](const ModelData::Node& x, const ModelData::Node& y) {
        return to_matrix(x.transform) == to_matrix(y.transform) &&
               (!x.instances || !y.instances ||
                std::ranges::equal(x.instances->matrices(), y.instances->matrices()));
      }));
  EXPECT_EQ(a.skins[0].inverse_binds, b.skins[0].inverse_binds);
  for (std::size_t i = 0; i < a.clips.size(); ++i) {
    EXPECT_EQ(a.clips[i].channels[0].keys->values, b.clips[i].channels[0].keys->values);
  }
  EXPECT_FALSE(b.is_left_handed);
}

TEST(Gltf, GivesAddedClipsTheHandednessOfTheModelThatPlaysThem) {
  Scene scene;
  Assets assets;
  const Entity root =
      instantiate(scene, assets, load_with(make_puppet(), {.left_handed = true})).root;
  set_animation_time(scene, root, 1_s, add_sequences(scene, root, load_with(make_puppet(), {})));
  EXPECT_EQ(scene.transform(scene.find_child(root, "hip")).translation.x, -2);
}

TEST(Gltf, KeepsTheThicknessOfGlassAtEachScaleInAStaticModel) {
  GltfText file;
  file.members["materials"] = R"([{"extensions": {"KHR_materials_volume": {"thicknessFactor": 1},
      "KHR_materials_transmission": {"transmissionFactor": 1}}}])";
  file.set_primitive(R"({"attributes": {"POSITION": 0}, "indices": 2, "material": 0})");
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "scale": [4, 4, 4]}])";
  file.members.erase("scenes");
  const Model model = to_static(load_with(file, {}));
  std::vector<double> thicknesses;
  for (const auto surface : ModelData::of(model).meshes[0][0].group_surfaces) {
    thicknesses.push_back(
        ModelData::of(model).surfaces[surface.value_or(0)].material.thickness.in_meters());
  }
  EXPECT_EQ(thicknesses, (std::vector<double>{1, 4}));
}

TEST(Gltf, LoadsAnySceneOrVariantAndListsThemForAnUnknownOne) {
  GltfText file;
  file.members["nodes"] = R"([{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0}])";
  file.members["scenes"] = R"([{"name": "Day", "nodes": [0]}, {"name": "Night", "nodes": [1]}])";
  file.members["materials"] = "[{}, {}]";
  file.members["extensions"] =
      R"({"KHR_materials_variants": {"variants": [{"name": "Oak"}, {"name": "Ash"}]}})";
  file.set_primitive(R"({"attributes": {"POSITION": 0}, "indices": 2, "material": 0,
      "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}})");
  const auto chosen = [&](const LoadOptions& options) {
    const ModelData model = ModelData::of(load_with(file, options));
    return model.nodes.at(0).name + std::to_string(model.meshes[0][0].surface.value_or(9));
  };
  EXPECT_EQ(chosen({}), "a0");
  EXPECT_EQ(chosen({.scene = "Night", .variant = "Oak"}), "b0");
  EXPECT_EQ(chosen({.scene = 1, .variant = "1"}), "b1");
  EXPECT_ERROR(chosen({.scene = 2}), R"(no scene 2; there are 0 "Day", 1 "Night")");
  EXPECT_ERROR(chosen({.variant = "Elm"}), R"(no variant "Elm"; there are 0 "Oak", 1 "Ash")");
}

TEST(Gltf, GivesItsPicturesByNumberWhereverTheyAre) {
  Random random(1);
  const std::array images = {random.image({2, 3}), random.image({4, 1}), random.image({1, 1})};
  const ScratchFolder folder;
  folder.write("side.png", png_of(images[2]));
  GltfText file;
  file.members["images"] = fmt::format(
      R"([{{"uri": "data:image/png;base64,{}"}}, {{"bufferView": {}}}, {{"uri": "side.png"}}])",
      base64(png_of(images[0])), file.add_view(png_of(images[1])));
  for (const std::string& path :
       {folder.write("a.glb", file.glb()).string(), folder.write("a.gltf", file.text()).string()}) {
    EXPECT_EQ(load_texture(path).to_image(), images[0]);
    EXPECT_EQ(load_image(path + "#1"), images[1]);
    EXPECT_EQ(load_hdr_image(path + "#2").size, images[2].size);
    EXPECT_ERROR(load_texture(path + "#3"), "there is no picture 3: the model has 3");
  }
  EXPECT_EQ(load_image(folder.write("a.glb#1", png_of(images[2]))), images[2]);
}

TEST(Gltf, BringsAlongJointsThatItsSceneLeavesOutAndNeedsNoInverseBinds) {
  GltfText file = make_puppet();
  file.members["scenes"] = R"([{"nodes": [0]}])";
  file.members["skins"] = R"([{"joints": [1, 2]}])";
  Shot shot;
  instantiate(shot.scene, shot.assets, load_text(file.text()));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, {1, 2, 0}));
}

TEST(BrokenGltf, NamesThePlaceOfABadSkinOrClip) {
  GltfText file = make_puppet();
  const auto load_with_clip = [&](const std::vector<float>& times, std::size_t values,
                                  std::string_view interpolation) {
    file.members["animations"] =
        "[" +
        clip_json("", 1, "scale",
                  add_sampler(file, times, std::vector(3 * values, 1.0f), "VEC3", interpolation)) +
        "]";
    return load_text(file.text());
  };
  EXPECT_ERROR(load_with_clip({0, 2, 1}, 3, "STEP"),
               "animations[0].samplers[0].input: key times go backwards: key 2");
  EXPECT_ERROR(load_with_clip({0, NAN}, 2, "STEP"), "a key time is not finite");
  EXPECT_ERROR(load_with_clip({0, 1}, 2, "CUBICSPLINE"),
               "samplers[0]: its output's count is 2, but its 2 key times need 6");
  EXPECT_EQ(load_with_clip({0, 1, 1}, 3, "LINEAR").clips()[0].length, 1_s);
  file.members["skins"] = R"([{"joints": [1]}])";
  EXPECT_ERROR(load_text(file.text()),
               "meshes[0].primitives[0]: joint index 1 has weight, but is past the last of the 1 "
               "joints of skins[0]");
  file.members["skins"] = R"([{"joints": [1, 2, 3], "inverseBindMatrices": 6}])";
  EXPECT_ERROR(load_text(file.text()), "skins[0].inverseBindMatrices: there are 2 for 3 joints");
}

TEST(Gltf, ReadsTheLayersOfMaterials) {
  GltfText file;
  file.members["materials"] = R"([{"extensions": {"KHR_materials_ior": {"ior": 1.3},
      "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
      "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.25},
      "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.75},
      "KHR_materials_transmission": {"transmissionFactor": 0.5},
      "KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [0, 1, 0]}}},
      {"extensions": {"KHR_materials_pbrSpecularGlossiness":
          {"diffuseFactor": [0, 0, 1, 0.5], "specularFactor": [1, 0, 0], "glossinessFactor": 0.75}}}])";
  const ModelData model = ModelData::of(load_text(file.text()));
  EXPECT_EQ(model.surfaces[0].material, (Material{.metallic = 1,
                                                  .roughness = 1,
                                                  .ior = 1.3f,
                                                  .specular = 0.5f,
                                                  .specular_color = {2, 1, 0},
                                                  .clearcoat = 1,
                                                  .clearcoat_roughness = 0.25f,
                                                  .sheen_color = {1, 0, 0},
                                                  .sheen_roughness = 0.75f,
                                                  .transmission = 0.5f,
                                                  .thickness = 2_m,
                                                  .attenuation_color = {0, 1, 0},
                                                  .attenuation_distance = 3_m}));
  EXPECT_EQ(model.surfaces[1].material, (Material{.shading = Shading::specular_glossiness,
                                                  .base_color = {0, 0, 1},
                                                  .opacity = 0.5f,
                                                  .roughness = 0.25f,
                                                  .specular_color = {1, 0, 0}}));
}

TEST(Gltf, ReadsFilmsAnisotropyDiffuseTransmissionAndDispersion) {
  GltfText file;
  file.members["extensionsRequired"] = R"(["KHR_materials_iridescence", "KHR_materials_anisotropy",
      "KHR_materials_diffuse_transmission", "KHR_materials_dispersion"])";
  file.members["materials"] = R"([{"extensions": {
      "KHR_materials_iridescence": {"iridescenceFactor": 2, "iridescenceIor": 1.75,
          "iridescenceThicknessMinimum": 500, "iridescenceThicknessMaximum": 50},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5},
      "KHR_materials_diffuse_transmission":
          {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [1, 0.5, 0]},
      "KHR_materials_dispersion": {"dispersion": 2}}}])";
  EXPECT_EQ(ModelData::of(load_text(file.text())).surfaces[0].material,
            (Material{.metallic = 1,
                      .roughness = 1,
                      .iridescence = 1,
                      .iridescence_ior = 1.75f,
                      .iridescence_thickness_min = 500,
                      .iridescence_thickness_max = 50,
                      .anisotropy = 0.5f,
                      .anisotropy_rotation = radians(1.5),
                      .diffuse_transmission = 0.25f,
                      .diffuse_transmission_color = {1, 0.5f, 0},
                      .dispersion = 2}));
}

}  // namespace
}  // namespace spinney::test
