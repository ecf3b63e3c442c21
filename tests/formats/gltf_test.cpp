// What valid files hold.

#include <fmt/core.h>

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "support/gltf_text.hpp"

namespace spinney::test {
namespace {

using Indices = std::vector<std::uint32_t>;

ModelData load(const GltfText& file) { return ModelData::of(load_text(file.text())); }

Indices indices_of(const GltfText& file) {
  const Geometry geometry = load(file).geometries.at(0);
  return {geometry.indices().begin(), geometry.indices().end()};
}

std::vector<std::string> node_names(const GltfText& file) {
  std::vector<std::string> names;
  for (const ModelData::Node& node : load(file).nodes) names.push_back(node.name);
  return names;
}

struct Placed {
  Assets assets;
  Scene scene;
  ModelInstance instance;

  explicit Placed(const GltfText& file)
      : instance(instantiate(scene, assets, load_text(file.text()))) {}
};

TEST(Gltf, ReadsEmbeddedBinaryAndSideFilesAlikeWhateverTheirNames) {
  const ScratchFolder folder;
  const GltfText file;
  folder.write("data.bin", file.buffer);
  const std::string with_side_file = file.text("data.bin");
  for (const Model& model :
       {load_text(file.text()), load_text(file.glb()),
        load_model(folder.write("binary.gltf", file.glb())),
        load_model(folder.write("text.glb", with_side_file)),
        load_model(ModelBytes{.bytes = as_bytes(with_side_file), .folder = folder.path()})}) {
    EXPECT_TRUE(model.warnings().empty());
    EXPECT_EQ(ModelData::of(model).geometries.at(0).positions()[2], Vec3(1, 1, 0));
  }
  EXPECT_ERROR(load_text(with_side_file), "from memory, without a folder");
}

TEST(Gltf, ShowsTheDefaultSceneElseTheFirstElseEverything) {
  using Names = std::vector<std::string>;
  GltfText file;
  file.members["nodes"] = R"([{"name": "a"}, {"name": "c"}, {"name": "b", "children": [1]}])";
  file.members["scenes"] = R"([{"nodes": [0]}, {"nodes": [2]}])";
  EXPECT_EQ(node_names(file), Names{"a"});
  file.members["scene"] = "1";
  EXPECT_EQ(node_names(file), (Names{"b", "c"}));
  file.members.erase("scene");
  file.members["scenes"] = R"([{"nodes": [1, 2, 2]}])";
  EXPECT_EQ(node_names(file), (Names{"b", "c"}));
  file.members.erase("scenes");
  EXPECT_EQ(node_names(file), (Names{"a", "b", "c"}));
  file.members.erase("nodes");
  EXPECT_EQ(load(file).nodes.at(0).mesh, 0u);
}

TEST(Gltf, PlacesNodesByTransformOrByAnyMatrix) {
  GltfText file;
  file.members["nodes"] =
      R"([{"translation": [5400000.25, 0, 0], "rotation": [0, 0, 1, 1], "scale": [2, 2, 2], "children": [1]},
                              {"mesh": 0, "matrix": [-1,0,0,0, 3,1,0,0, 0,0,0,0, 0,0,7,1]}])";
  const Placed placed(file);
  const Box box = bounds(placed.scene, placed.assets);
  EXPECT_TRUE(is_near(box.min, {5399998.25, -2, 14}));
  EXPECT_TRUE(is_near(box.max, {5400000.25, 6, 14}));
}

TEST(Gltf, ReadsIndicesOfEveryWidthInEveryMode) {
  GltfText file;
  const auto with = [&](const std::string& members) {
    file.set_primitive(fmt::format(R"({{"attributes": {{"POSITION": 0}}, {}}})", members));
    return indices_of(file);
  };
  const Indices square = {3, 0, 1, 1, 2, 3};
  EXPECT_EQ(with("\"indices\": " +
                 file.add_accessor(packed<std::uint8_t>({3, 0, 1, 1, 2, 3}), 5121, "SCALAR", 6)),
            square);
  EXPECT_EQ(with("\"indices\": " + file.add_accessor(packed(square), 5125, "SCALAR", 6)), square);
  EXPECT_EQ(with(R"("mode": 0)"), (Indices{0, 1, 2, 3}));
  EXPECT_EQ(load(file).geometries.at(0).topology(), Topology::points);
  EXPECT_EQ(with(R"("mode": 1)"), (Indices{0, 1, 2, 3}));
  EXPECT_EQ(load(file).geometries.at(0).topology(), Topology::lines);
  EXPECT_EQ(with(R"("mode": 2)"), (Indices{0, 1, 1, 2, 2, 3, 3, 0}));
  EXPECT_EQ(with(R"("mode": 3)"), (Indices{0, 1, 1, 2, 2, 3}));
  EXPECT_EQ(with(R"("mode": 5)"), (Indices{0, 1, 2, 1, 3, 2}));
  EXPECT_EQ(with(R"("mode": 6)"), (Indices{1, 2, 0, 2, 3, 0}));
}

TEST(Gltf, ReadsInterleavedQuantizedAndSparseAttributes) {
  GltfText file;
  const std::string view = file.add_view(
      packed<std::int16_t>({0, 0, 0, 0, 32767, -32768, 9, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0}),
      R"(, "byteStride": 12)");
  const std::string sparse = fmt::format(
      R"({{"count": 1, "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}})",
      file.add_view("\2"), file.add_view(packed<std::int16_t>({-4, 5, 6})));
  file.accessors.push_back(fmt::format(
      R"({{"bufferView": {}, "componentType": 5122, "type": "VEC3", "count": 3, "sparse": {}}})",
      view, sparse));
  file.accessors.push_back(fmt::format(
      R"({{"bufferView": {}, "byteOffset": 8, "componentType": 5122, "normalized": true, "type": "VEC2", "count": 3}})",
      view));
  file.add_accessor(packed<std::uint8_t>({255, 0, 51, 0, 0, 0, 0, 0, 0}), 5121, "VEC3", 3,
                    R"(, "normalized": true)");
  file.set_primitive(R"({"attributes": {"POSITION": 3, "TEXCOORD_1": 4, "COLOR_0": 5}})");
  const Geometry geometry = load(file).geometries.at(0);
  EXPECT_EQ(geometry.positions()[1], Vec3(9, 0, 0));
  EXPECT_EQ(geometry.positions()[2], Vec3(-4, 5, 6));
  EXPECT_EQ(geometry.second_uvs()[0], Vec2(1, -1));
  EXPECT_EQ(geometry.colors()[0], Vec4(1, 0, 0.2f, 1));
}

TEST(Gltf, CopiesOnlyTheVerticesThatAPrimitiveUses) {
  GltfText file;
  file.set_primitive(
      fmt::format(R"({{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "indices": {}}})",
                  file.add_accessor("\3\1\2", 5121, "SCALAR", 3)));
  const Geometry geometry = load(file).geometries.at(0);
  ASSERT_EQ(geometry.positions().size(), 3u);
  EXPECT_EQ(geometry.positions()[geometry.indices()[0]], Vec3(0, 1, 0));
  EXPECT_EQ(geometry.uvs()[geometry.indices()[1]], Vec2(1, 1));
}

TEST(Gltf, MakesOneGeometryForPrimitivesThatDifferOnlyInMaterial) {
  GltfText file;
  file.members["materials"] = "[{}, {}]";
  file.set_primitive(
      R"({"attributes": {"POSITION": 0}, "indices": 2, "material": 0}, {"attributes": {}},
                        {"attributes": {"POSITION": 0}, "mode": 6}, {"attributes": {"POSITION": 0}, "indices": 2, "material": 1})");
  const ModelData model = load(file);
  EXPECT_EQ(model.geometries.size(), 2u);
  ASSERT_EQ(model.meshes.at(0).size(), 3u);
  EXPECT_EQ(model.meshes[0][1].geometry, 1u);
  EXPECT_EQ(model.meshes[0][2].geometry, 0u);
  EXPECT_EQ(model.meshes[0][2].surface, 1u);
}

TEST(Gltf, ReadsAllOfAMaterial) {
  GltfText file;
  file.set_image(R"("bufferView": )" + file.add_view(png_of(Random(1).image({4, 4}))));
  file.members["textures"] = R"([{"source": 0, "sampler": 0}])";
  file.members["samplers"] =
      R"([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}])";
  file.members["materials"] =
      R"([{"name": "paint", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.75,
        "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
          {"offset": [1, 2], "rotation": 0.5, "scale": [3, 4], "texCoord": 1}}},
        "metallicRoughnessTexture": {"index": 0}},
      "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "strength": 0.5, "texCoord": 1},
      "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 0, 0.5],
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}}},
    {"alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {}}}])";
  const ModelData model = load(file);
  const Sampler sampler = {Wrap::clamp, Wrap::mirror, Filter::nearest, Filter::linear,
                           MipFilter::nearest};
  const TextureMap plain = {.sampler = sampler};
  EXPECT_EQ(model.surfaces.at(0).material, (Material{"paint",
                                                     Shading::metallic_roughness,
                                                     {0.1f, 0.2f, 0.3f},
                                                     0.4f,
                                                     0.5f,
                                                     0.75f,
                                                     {1, 0, 0.5f},
                                                     8,
                                                     AlphaMode::mask,
                                                     0.25f,
                                                     Side::both,
                                                     {{}, sampler, 1, {1, 2}, radians(0.5), {3, 4}},
                                                     plain,
                                                     plain,
                                                     2,
                                                     {{}, sampler, 1},
                                                     0.5f,
                                                     plain}));
  EXPECT_EQ(model.surfaces.at(1).material, (Material{.shading = Shading::unlit,
                                                     .metallic = 1,
                                                     .roughness = 1,
                                                     .alpha_mode = AlphaMode::blend}));

  // The one picture is cooked once as colour and once as data.
  ASSERT_EQ(model.textures.size(), 2u);
  EXPECT_EQ(model.surfaces[0].textures,
            (std::array<ModelData::OptionalIndex, map_slot_count>{0, 1, 1, 1, 0}));
  EXPECT_EQ(model.textures[1].color_space(), ColorSpace::linear);
  EXPECT_EQ(model.geometries.at(0).tangents()[0], Vec4(1, 0, 0, 1));
}

TEST(Gltf, HangsLightsAndCamerasUnderTheirNodes) {
  GltfText file;
  file.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}},
                                {"name": "plan", "type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}])";
  file.members["extensions"] = R"({"KHR_lights_punctual": {"lights": [
      {"type": "spot", "color": [1, 0.5, 0], "intensity": 7, "range": 3, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}]}})";
  file.members["nodes"] =
      R"([{"name": "rig", "camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
  const Placed placed(file);
  const std::vector<Entity> held =
      placed.scene.children(placed.scene.children(placed.instance.root).at(0));
  ASSERT_EQ(held.size(), 2u);
  EXPECT_EQ(placed.instance.cameras, (std::vector{Entity(), held[0]}));
  EXPECT_EQ(placed.scene.name(held[0]), "plan");
  EXPECT_EQ(std::get<Orthographic>(placed.scene.camera(held[0])->lens).height, 6_m);
  EXPECT_EQ(placed.scene.camera(held[0])->far_plane, 9_m);
  EXPECT_EQ(placed.scene.name(held[1]), "rig light");
  const Light& light = *placed.scene.light(held[1]);
  EXPECT_EQ(std::tuple(light.type, light.color, light.intensity, light.range, light.inner_cone,
                       light.outer_cone),
            std::tuple(LightType::spot, Color{1, 0.5f, 0}, 7.0f, std::optional(3_m), radians(0.25),
                       radians(0.5)));
}

TEST(Gltf, DrawsAMeshAtEachGpuInstance) {
  GltfText file;
  file.add_accessor(packed<float>({0, 0, 0, 10, 0, 0}), 5126, "VEC3", 2);
  file.add_accessor(packed<std::int8_t>({0, 0, 0, 127, 0, 0, 127, 0}), 5120, "VEC4", 2,
                    R"(, "normalized": true)");
  file.members["nodes"] =
      R"([{"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3, "ROTATION": 4}}}}])";
  const Placed placed(file);
  EXPECT_EQ(triangle_count(placed.scene, placed.assets), 4u);
  EXPECT_TRUE(is_near(bounds(placed.scene, placed.assets).min, {0, -2, 0}));
  EXPECT_TRUE(is_near(bounds(placed.scene, placed.assets).max, {20, 2, 0}));
}

TEST(Gltf, ListsClipsWithTheirLengths) {
  GltfText file;
  file.add_accessor(packed<float>({0, 0.5f, 1.5f}), 5126, "SCALAR", 3);
  file.members["animations"] =
      R"([{"name": "Walk", "samplers": [{"input": 3, "output": 0}], "channels": []}])";
  const ModelData model = load(file);
  EXPECT_EQ(model.clips.at(0).name, "Walk");
  EXPECT_EQ(model.clips.at(0).length, 1.5_s);
}

TEST(Gltf, LoadsAChainOfAHundredThousandNodes) {
  constexpr int depth = 100000;
  GltfText file;
  std::string& nodes = file.members["nodes"] = "[";
  for (int i = 1; i < depth; ++i) nodes += R"({"children":[)" + std::to_string(i) + "]},";
  nodes += R"({"mesh": 0}])";
  Assets assets;
  Scene scene;
  scene.set_transform(instantiate(scene, assets, load_text(file.text())).root,
                      {.translation = {0, 0, 3}});
  scene.update();
  EXPECT_TRUE(is_near(bounds(scene, assets).max, {1, 1, 3}));
}

}  // namespace
}  // namespace spinney::test
