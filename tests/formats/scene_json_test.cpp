#include <fmt/core.h>

#include "assets/model_data.hpp"
#include "support/gltf_text.hpp"
#include "support/sample_scene.hpp"

namespace spinney::test {
namespace {

/// One mesh, which starts as a square that fills a shot's view. Members that are given come last,
/// and so count.
struct SceneText {
  std::string geometry{};
  std::string material{};
  std::string mesh{};
  std::string root{};

  [[nodiscard]] Model load() const {
    const auto more = [](const std::string& members) {
      return members.empty() ? "" : ", " + members;
    };
    return load_text(fmt::format(
        R"({{"geometries": [{{"uuid": "g", "type": "PlaneGeometry", "width": 2, "height": 2{}}}],
            "materials": [{{"uuid": "m", "type": "MeshBasicMaterial"{}}}, {{"uuid": "n", "type": "MeshBasicMaterial", "color": 255}}],
            "object": {{"uuid": "o", "name": "wall", "type": "Mesh", "geometry": "g", "material": "m"{}}}{}}})",
        more(geometry), more(material), more(mesh), more(root)));
  }

  [[nodiscard]] Shot shot() const {
    Shot made;
    instantiate(made.scene, made.assets, load());
    return made;
  }
};

constexpr Pixel red = {255, 0, 0, 255};
constexpr Pixel green = {0, 255, 0, 255};
constexpr Pixel blue = {0, 0, 255, 255};

/// Texture "t" is red and green above blue and black, and "u" is one pixel.
std::string textures(std::string_view members, std::string_view pixel = "0, 0, 0, 255") {
  return fmt::format(
      R"("textures": [{{"uuid": "t", "image": "i", "magFilter": 1003, "wrap": [1000, 1000], {}}}, {{"uuid": "u", "image": "j"}}],
      "images": [{{"uuid": "i", "url": "data:image/png;base64,{}"}}, {{"uuid": "j", "url": {{"data": [{}], "width": 1, "height": 1, "type": "Uint8Array"}}}}])",
      members, base64(png_of({{2, 2}, {red, green, blue, {0, 0, 0, 255}}})), pixel);
}

std::string buffers(std::string_view attributes, std::string_view more = "") {
  return fmt::format(
      R"("type": "BufferGeometry", "data": {{"attributes": {{"position": {{"itemSize": 3, "array": [-1,-1,0, 1,-1,0, 1,1,0, -1,1,0]}}{}}},
      "index": {{"array": [0,1,2, 0,2,3]}}{}}})",
      attributes, more);
}

TEST(SceneJson, MakesEachShapeFacingOutwardWithThreeJsCounts) {
  Shot shot;
  const Entity root = instantiate(shot.scene, shot.assets, load_text(scene_of_shapes())).root;
  const std::map<std::string, std::size_t> triangles = {
      {"Box", 12},       {"Circle", 32}, {"Dodecahedron", 36}, {"Icosahedron", 20},
      {"Octahedron", 8}, {"Ring", 64},   {"Tetrahedron", 4},   {"TorusKnot", 1024}};
  EXPECT_EQ(shot.scene.children(shot.scene.children(root)[0]).size(), 15);
  for (const MeshId id : shot.scene.meshes()) {
    const std::string name(shot.scene.name(shot.scene.mesh(id).node));
    const Geometry& geometry = shot.assets.geometries.get(shot.scene.mesh(id).geometry);
    EXPECT_TRUE(!triangles.contains(name) || geometry.triangle_count() == triangles.at(name))
        << name;
    double volume = 0;
    for (std::size_t i = 0; i < geometry.indices().size(); i += 3) {
      const auto at = [&](std::size_t corner) {
        return geometry.positions()[geometry.indices()[i + corner]];
      };
      const Vec3 normal = glm::cross(at(1) - at(0), at(2) - at(0));
      EXPECT_GE(glm::dot(normal, geometry.normals()[geometry.indices()[i]]), -1e-6) << name;
      volume += glm::dot(normal, at(0) + Vec3(0, 0, 1));
    }
    EXPECT_GT(volume, 0) << name;
  }
}

TEST(SceneJson, LaysPicturesOnAsThreeJsDoes) {
  const auto top_left = [](std::string_view members) {
    return SceneText{.material = R"("map": "t")", .root = textures(members)}.shot().pixel_at(-0.5,
                                                                                             0.5);
  };
  EXPECT_EQ(top_left(R"("flipY": true)"), red);
  EXPECT_EQ(top_left(R"("flipY": false)"), blue);
  EXPECT_EQ(top_left(R"("offset": [0.5, 0])"), green);
  EXPECT_EQ(top_left(R"("repeat": [1, 0.5])"), blue);
  EXPECT_EQ(top_left(R"("rotation": 1.5707963, "center": [0.5, 0.5])"), green);
}

TEST(SceneJson, ReadsATexturesAnisotropyWithinItsRangeAndWritesItAgain) {
  const auto anisotropy_of = [](const Model& model) {
    return ModelData::of(model).surfaces.at(0).material.base_color_map.sampler.anisotropy;
  };
  const ScratchFolder folder;
  for (const auto& [given, wanted] : std::vector<std::pair<std::string, int>>{
           {"8", 8}, {"2.5", 2}, {"0", 1}, {"-3", 1}, {"1e30", 16}, {"null", 1}}) {
    const Model model =
        SceneText{.material = R"("map": "t")", .root = textures(R"("anisotropy": )" + given)}
            .load();
    EXPECT_EQ(anisotropy_of(model), wanted) << given;
    save_model(folder / "a.json", model);
    EXPECT_EQ(anisotropy_of(load_text(folder.read("a.json"))), wanted) << given;
  }
}

TEST(SceneJson, JoinsTheMapsThatItKeepsApart) {
  const SceneText faint = {.material = R"("map": "t", "alphaMap": "u", "transparent": true)",
                           .root = textures(R"("name": "")", "0, 51, 0, 255")};
  EXPECT_TRUE(is_near(faint.shot().pixel_at(-0.5, 0.5), {255, 0, 0, 51}));
  const Model metal =
      SceneText{.material = R"("type": "MeshStandardMaterial", "metalnessMap": "u")",
                .root = textures(R"("name": "")", "1, 2, 3, 255")}
          .load();
  EXPECT_EQ(ModelData::of(metal).textures.at(0).to_image().pixels[0], (Pixel{255, 255, 3, 255}));
}

TEST(SceneJson, TakesGreenInANormalMapAsThreeJsDoes) {
  const auto tilt = [](std::string_view scale, std::string_view flip) {
    Shot shot =
        SceneText{
            .material = fmt::format(
                R"("type": "MeshStandardMaterial", "normalMap": "t", "normalScale": {})", scale),
            .root =
                textures(fmt::format(R"("image": "j", "flipY": {})", flip), "128, 220, 220, 255")}
            .shot();
    return shot.surfaces().normals.at(32, 32).y;
  };
  EXPECT_GT(tilt("[1, 1]", "true"), 0.5);
  EXPECT_GT(tilt("[1, 1]", "false"), 0.5);
  EXPECT_LT(tilt("[1, -1]", "false"), -0.5);
}

TEST(SceneJson, GivesVertexColorsOnlyToTheMaterialsThatAskForThem) {
  SceneText text = {
      .geometry = buffers(
          R"(, "color": {"itemSize": 3, "type": "Uint8Array", "normalized": true, "array": [255,0,0, 255,0,0, 255,0,0, 255,0,0]})",
          R"(, "groups": [{"start": 0, "count": 3, "materialIndex": 0}, {"start": 3, "count": null, "materialIndex": 1}])"),
      .material = R"("vertexColors": true)",
      .mesh = R"("material": ["m", "n"])"};
  EXPECT_EQ(text.shot().pixel_at(0.5, -0.5), red);
  EXPECT_EQ(text.shot().pixel_at(-0.5, 0.5), blue);
  text.material = R"("visible": false)";
  EXPECT_EQ(text.shot().pixel_at(0.5, -0.5), Pixel());
}

TEST(SceneJson, ReadsInterleavedAttributesEulerAnglesAndABareGeometry) {
  // 1065353216 is the float 1.
  const Shot shot =
      SceneText{
          .geometry =
              R"("data": {"attributes": {"position": {"isInterleavedBufferAttribute": true, "itemSize": 3, "data": "b", "offset": 1}},
      "interleavedBuffers": {"b": {"buffer": "a", "type": "Float32Array", "stride": 4}}, "arrayBuffers": {"a": [7,0,0,0, 7,1065353216,0,0, 7,0,1065353216,0]}})",
          .mesh = R"("rotation": [1.5707963, 0, 1.5707963, "XYZ"], "position": [0, 5, 0])"}
          .shot();
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).min, {-1, 5, 0}));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, {0, 5, 1}));
  EXPECT_EQ(ModelData::of(load_text("{" + buffers("") + "}")).geometries.at(0).triangle_count(), 2);
}

TEST(SceneJson, PlaysTracksByNameAndOfSingleWeights) {
  const Model model =
      SceneText{
          .geometry = buffers(
              "",
              R"(, "morphTargetsRelative": true, "morphAttributes": {"position": [{"name": "push", "itemSize": 3, "array": [0,0,1, 0,0,1, 0,0,1, 0,0,1]}]})"),
          .root =
              R"("animations": [{"name": "go", "duration": -1, "tracks": [{"name": "wall.position", "times": [0, 2], "values": [0,0,0, 4,0,0]},
          {"name": ".morphTargetInfluences[push]", "times": [0, 1], "values": [0, 3], "interpolation": 2300}, {"name": ".material.opacity", "times": [0], "values": [1]}]}])"}
          .load();
  Shot shot;
  set_animation_time(shot.scene, instantiate(shot.scene, shot.assets, model).root, 1.5_s, "go");
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).center(), {3, 0, 3}));
  EXPECT_TRUE(contains(model.warnings()[0], R"(animations[0].tracks[2]: ".material.opacity")"));
}

TEST(SceneJson, PlaysAClipUnderEachObjectThatListsIt) {
  const auto copy = [](int x, std::string_view clips) {
    return fmt::format(
        R"({{"position": [{}, 0, 0], "animations": [{}], "children": [{{"name": "hip", "type": "Mesh", "geometry": "g", "material": "m"}}]}})",
        x, clips);
  };
  const Model model =
      SceneText{
          .mesh = fmt::format(R"("type": "Group", "children": [{}, {}, {}])", copy(0, ""),
                              copy(10, R"("c")"), copy(-10, R"("c")")),
          .root =
              R"("animations": [{"uuid": "c", "tracks": [{"name": "rig/hip.position[x]", "times": [0, 1], "values": [0, 4]}]}])"}
          .load();
  Shot shot;
  set_animation_time(shot.scene, instantiate(shot.scene, shot.assets, model).root, 1_s, 0);
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).min, {-7, -1, 0}));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, {15, 1, 0}));
}

TEST(SceneJson, LetsAnEditedColorWinOverItsOwnExtras) {
  const auto color_of = [](int hex) {
    const Model model =
        SceneText{
            .material = fmt::format(
                R"("color": {}, "userData": {{"spinney": {{"base_color": [3, 0, 0]}}}})", hex)}
            .load();
    return ModelData::of(model).surfaces.at(0).material.base_color;
  };
  EXPECT_EQ(color_of(0xff0000), (Color{3, 0, 0}));
  EXPECT_EQ(color_of(0x0000ff), (Color{0, 0, 1}));
}

TEST(SceneJson, WarnsOfWhatItLeavesOut) {
  const auto warning = [](const SceneText& text) { return std::string(text.load().warnings()[0]); };
  EXPECT_TRUE(contains(warning({.geometry = R"("type": "TubeGeometry")"}),
                       "geometries[0]: the parameters of a TubeGeometry"));
  EXPECT_TRUE(contains(warning({.geometry = R"("width": -2)"}), "width: it is negative"));
  EXPECT_TRUE(contains(warning({.root = R"("animations": [{"blendMode": 2501}])"}), "additive"));
  EXPECT_TRUE(contains(warning({.material = R"("type": "ShaderMaterial")"}), "ShaderMaterial"));
  EXPECT_TRUE(contains(warning({.mesh = R"("children": [{"type": "Sprite"}])"}),
                       "object.children[0]: a Sprite"));
  EXPECT_TRUE(
      contains(warning({.mesh = R"("children": [{"type": "PerspectiveCamera", "near": -1}])"}),
               "near plane"));
  EXPECT_TRUE(contains(
      warning({.material = R"("map": "u")", .root = textures(R"("name": "")", "")}), "images[1]"));
}

TEST(SceneJson, ReadsFilmsAnisotropyDispersionAndAreaLights) {
  const SceneText text = {
      .material = R"("type": "MeshPhysicalMaterial", "iridescence": 0.5, "iridescenceIOR": 2,
          "iridescenceThicknessRange": [10, 20], "anisotropy": 0.25, "anisotropyRotation": 1, "dispersion": 3)",
      .mesh = R"("children": [{"type": "RectAreaLight", "intensity": 7, "width": 2}])"};
  const ModelData model = ModelData::of(text.load());
  const Material& read = model.surfaces.at(0).material;
  EXPECT_EQ(std::tuple(read.iridescence, read.iridescence_ior, read.iridescence_thickness_min,
                       read.iridescence_thickness_max),
            std::tuple(0.5f, 2.0f, 10.0f, 20.0f));
  EXPECT_EQ(std::tuple(read.anisotropy, read.anisotropy_rotation, read.dispersion),
            std::tuple(0.25f, radians(1), 3.0f));
  const Light& light = model.lights.at(0).light;
  EXPECT_EQ(std::tuple(light.type, light.intensity, light.width, light.height),
            std::tuple(LightType::rectangle, 7.0f, 2_m, 10_m));
  EXPECT_TRUE(model.warnings.empty());
}

TEST(SceneJson, RefusesAFaultWithItsPlace) {
  const std::vector<std::pair<SceneText, const char*>> faults = {
      {{.mesh = R"("geometry": "x")"}, R"(object.geometry: "x" is not among the geometries)"},
      {{.mesh = R"("matrix": [1, 2])"}, "object.matrix: expected 16 numbers"},
      {{.mesh = R"("type": "InstancedMesh", "count": 9, "instanceMatrix": {"array": [1]})"},
       "needs 144"},
      {{.mesh = R"("type": "LOD", "levels": [{"object": "o"}])"},
       "object.levels[0]: its object is not a child"},
      {{.geometry = buffers("", R"(, "index": {"array": [0, 1, 9]})")},
       "geometries[0]: index 9 is past"},
      {{.geometry = buffers(R"(, "normal": {"itemSize": 3, "array": [0, 0, 1]})")},
       "1 elements for 4 vertices"},
      {{.geometry = R"("widthSegments": 1e8, "heightSegments": 1e8)"}, "`limits.vertices`"},
      {{.geometry = R"("widthSegments": 9000, "heightSegments": 9000)"}, "so small a file"},
      {{.root = R"("metadata": {"version": 5})"}, "version 5"},
  };
  for (const auto& fault : faults) EXPECT_ERROR(fault.first.load(), fault.second);
}

}  // namespace
}  // namespace spinney::test
