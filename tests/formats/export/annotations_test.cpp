#include "formats/common/json.hpp"
#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

GltfText make_annotated_file() {
  GltfText file;
  file.set_image(R"("name": "bark", "extras": {"of": "image"}, "bufferView": )" +
                 file.add_view(png_of(Random(1).image({2, 2}))));
  file.members["asset"] =
      R"({"version": "2.0", "copyright": "CC-BY 4.0\nits makers", "extras": {"of": "asset"}})";
  file.members["extras"] = R"(["of", "file"])";
  file.members["scenes"] = R"([{"name": "yard", "nodes": [0, 1], "extras": {"of": "scene"}}])";
  file.members["nodes"] =
      R"([{"name": "a", "mesh": 0, "extras": {"id": 9007199254740993, "note": "</script>", "spinney": {"render_order": 2}}},
      {"name": "b", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
  file.members["meshes"] = R"([{"name": "plank", "extras": {"of": "mesh"}, "primitives": [
      {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0, "extras": {"of": "primitive"}}]}])";
  file.members["materials"] =
      R"([{"extras": {"of": "material"}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])";
  file.members["cameras"] =
      R"([{"type": "orthographic", "extras": {"of": "camera"}, "orthographic": {"xmag": 4, "ymag": 1, "znear": 0.1, "zfar": 9}}])";
  file.members["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "point", "extras": {"of": "light"}}]}})";
  std::string clip =
      clip_json("slide", 0, "translation", add_sampler(file, {0, 1}, {0, 0, 0, 1, 0, 0}, "VEC3"));
  file.members["animations"] = '[' + clip.insert(1, R"("extras": {"of": "clip"}, )") + ']';
  return file;
}

class AnnotatedModel : public testing::Test {
 protected:
  [[nodiscard]] std::string save(const Model& saved, std::string_view name) const {
    std::string all;
    for (const std::string& line : save_model(folder / name, saved)) all += line + "; ";
    return all;
  }

  void expect_in_gltf(std::initializer_list<std::string_view> owners) const {
    const std::string text = folder.read("out.gltf");
    for (const std::string_view owner : owners) {
      EXPECT_TRUE(contains(text, R"("of":")" + std::string(owner) + "\"}"));
    }
    for (const char* part : {R"("copyright":"CC-BY 4.0\u000aits makers")",
                             R"("id":9007199254740993,"note":"\u003c/script>")",
                             R"("name":"plank")", R"("xmag":4,"ymag":1)", R"("render_order":2)"}) {
      EXPECT_TRUE(contains(text, part));
    }
    EXPECT_TRUE(is_json(text));
  }
  void expect_all_in_gltf() const {
    expect_in_gltf(
        {"asset", "scene", "mesh", "primitive", "material", "image", "camera", "light", "clip"});
    const JsonDocument document(folder.read("out.gltf"));
    for (const auto& [list, owner] : {std::pair("scenes", "scene"),
                                      {"meshes", "mesh"},
                                      {"materials", "material"},
                                      {"images", "image"},
                                      {"cameras", "camera"},
                                      {"animations", "clip"}}) {
      EXPECT_EQ(document.root()[list].items()[0]["extras"]["of"].text_or(""), owner);
    }
    for (const char* part : {R"("extras":["of","file"])", R"("name":"yard")", R"("name":"bark")"}) {
      EXPECT_TRUE(contains(folder.read("out.gltf"), part));
    }
  }

  ScratchFolder folder;
  Model model = load_text(make_annotated_file().text());
};

TEST_F(AnnotatedModel, GltfAndSpnyKeepCreditExtrasNamesAndTheCamerasWidth) {
  for (const char* between : {"a.glb", "a.spny"}) {
    static_cast<void>(save(model, between));
    static_cast<void>(save(load_model(folder / between), "out.gltf"));
    expect_all_in_gltf();
  }
}

TEST_F(AnnotatedModel, ASceneKeepsThoseOfTheModelsInIt) {
  Shot shot;
  instantiate(shot.scene, shot.assets, model);
  save_scene(folder / "out.gltf", shot.scene, shot.assets);
  expect_all_in_gltf();
}

TEST_F(AnnotatedModel, SceneJsonKeepsThoseThatItCanAndNamesTheOthers) {
  const std::string warnings = save(model, "a.json");
  for (const char* lost : {"the asset", "the file", "pictures", "primitives"}) {
    EXPECT_TRUE(contains(warnings, std::string("no place for the extras of ") + lost));
  }
  static_cast<void>(save(load_model(folder / "a.json"), "out.gltf"));
  expect_in_gltf({"scene", "mesh", "material", "camera", "light", "clip"});
}

TEST_F(AnnotatedModel, ObjKeepsTheCreditAsACommentAndNamesTheRest) {
  const std::string warnings = save(model, "a.obj");
  for (const char* lost :
       {"copyright", "extras of nodes", "extras of materials", "names for meshes"}) {
    EXPECT_TRUE(contains(warnings, lost));
  }
  EXPECT_TRUE(contains(folder.read("a.obj"), "\n# CC-BY 4.0_its makers\n"));
}

TEST_F(AnnotatedModel, WhatIsNotKeptGetsAWarningInEveryFormat) {
  GltfText file;
  file.set_primitive(R"({"attributes": {"POSITION": 0, "_HEAT": 1}, "indices": 2})");
  file.members["samplers"] = R"([{"extras": 1}])";
  file.members["nodes"] = R"([{"mesh": 0}, {"name": "spare"}])";
  for (const char* name : {"a.glb", "a.spny", "a.json", "a.obj"}) {
    const std::string warnings = save(load_text(file.text()), name);
    for (const char* lost : {"attribute _HEAT", "extras of samplers", "not in the scene"}) {
      EXPECT_TRUE(contains(warnings, lost)) << name;
    }
  }
  EXPECT_EQ(save(load_text(GltfText().text()), "b.glb"), "");
}

}  // namespace
}  // namespace spinney::test
