// Files as people save them, and files that are broken.

#include <fmt/core.h>

#include "assets/model_data.hpp"
#include "support/gltf_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

using namespace std::string_literals;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t place = text.find(from);
  EXPECT_NE(place, std::string::npos) << from;
  return text.replace(place, from.size(), to);
}

std::string with_member(const std::string& key, const std::string& value) {
  GltfText file;
  file.members[key] = value;
  return file.text();
}

Image picture_of(const Model& model) {
  Shot shot;
  instantiate(shot.scene, shot.assets, model);
  shot.options = {.size = {24, 24}};
  return shot.picture();
}

TEST(OddGltf, DrawsLikeItsCleanTwin) {
  const GltfText file;
  const std::string text = file.text();
  std::string utf16 = "\xff\xfe";
  for (const char letter : text) utf16 += {letter, 0};
  const std::string nul_padded = file.glb("\0"s);
  std::string uncounted_padding = file.glb("");
  uncounted_padding.insert(uncounted_padding.size() - file.buffer.size() - 8, " ");
  const std::vector<std::string> twins = {
      "\xef\xbb\xbf" + text,
      utf16,
      "\r\n " + text + "\0\0"s,
      replaced(text, "square", "carr\xe9"),
      replaced(
          text, R"("mesh": 0)",
          R"("mesh": 0.0, "extras": [NaN, -Infinity, 340282346638528859811704183484516925440,],)"),
      replaced(text, R"("mesh": 0)",
               R"("mesh": 0, "rotation": [0, 0, 0, 0], "camera": null, "extensions": [])"),
      replaced(text, R"("mesh": 0)", R"("mesh": 0, "translation": [450000, 256, -5400000])"),
      replaced(text, R"("mesh": 0)",
               R"("mesh": 0, /* hand */ "camera": -1, "scale": [1, NaN, 1] // edited
      )"),
      replaced(text, R"("2.0")", "2.0"),
      replaced(text, "base64,AAAA", R"(base64,AA\r\nAA)"),
      replaced(with_member(
                   "nodes",
                   R"([{"mesh": 0}, {"mesh": 0, "translation": [99, 0, 0], "scale": [0, 0, 0]}])"),
               "[0]}]", "[0, 1]}]"),
      with_member("nodes", R"([{"mesh": 0, "scale": [-1, 1, 1]}])"),
      with_member("nodes", R"([{"mesh": 0, "scale": [1, 1, 0]}])"),
      file.glb(""),
      nul_padded,
      file.glb() + "trailing junk",
      uncounted_padding};
  const Image clean = picture_of(load_text(text));
  ASSERT_GT(clean.at(12, 12).alpha, 0);
  for (const std::string& twin : twins) {
    EXPECT_LE(largest_difference(picture_of(load_text(twin)), clean), 1) << twin;
  }
}

TEST(OddGltf, FindsSideFilesHoweverTheirPathsAreSpelled) {
  const ScratchFolder folder;
  const std::string png = png_of(Random(1).image({2, 2}));
  for (const char* name : {"model/my maps/kø 100%+1.png", "model/a%20b.png", "textures/up.png",
                           "model/Beside.png", "model/Äpfel cafe\u0301.png"}) {
    folder.write(name, png);
  }
  const auto load_with = [&](std::string_view uri) {
    GltfText file;
    file.set_image(fmt::format(R"("uri": "{}", "mimeType": "image/jpeg")", uri));
    return load_model(folder.write("model/a.gltf", file.text()));
  };
  for (const char* uri :
       {"my%20maps/k%C3%B8%20100%25+1.png", "my maps/kø 100%+1.png", R"(.\\My Maps\\kø 100%+1.PNG)",
        "a%20b.png", "../Textures/up.png", "äpfel+caf%C3%A9.png?v=2", "%C4pfel café.png",
        R"(..\textures\up.png)", R"(..\textures/up.png)"}) {
    const Model model = load_with(uri);
    EXPECT_EQ(model.texture_count(), 1u) << uri;
    EXPECT_TRUE(model.warnings().empty()) << uri;
  }
  for (const char* uri : {R"(C:\\Users\\me\\beside.png)", "file:///home/me/Beside.png",
                          "lost/Beside.png", "/art/my maps/kø 100%+1.png"}) {
    const Model model = load_with(uri);
    ASSERT_EQ(model.texture_count(), 1u) << uri;
    EXPECT_TRUE(contains(model.warnings()[0], "beside the model"));
  }
  const Model absolute = load_with((folder / "textures/up.png").string());
  ASSERT_EQ(absolute.texture_count(), 0u);
  EXPECT_TRUE(contains(absolute.warnings()[0], "not followed"));
}

TEST(OddGltf, StillDrawsWithAMissingOrDamagedTexture) {
  const ScratchFolder folder;
  folder.write("cut.png", png_of(Random(1).image({9, 9})).substr(0, 80));
  for (const auto& [name, cause] : {std::pair("gone.png", "\"gone.png\" is missing"),
                                    {"cut.png", "\"cut.png\": the PNG is truncated"}}) {
    GltfText file;
    file.set_image(fmt::format(R"("uri": "{}")", name));
    file.members["materials"] =
        R"([{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}])";
    const Model model = load_model(folder.write("a.gltf", file.text()));
    ASSERT_EQ(model.warnings().size(), 1u);
    EXPECT_TRUE(contains(model.warnings()[0], "a.gltf: images[0]: "));
    EXPECT_TRUE(contains(model.warnings()[0], cause));
    EXPECT_EQ(picture_of(model), picture_of(load_text(GltfText().text())));
  }
}

TEST(OddGltf, WarnsOfWhatItLeavesOut) {
  const auto first_warning = [](const std::string& text) {
    return ModelData::of(load_text(text)).warnings.at(0);
  };
  EXPECT_TRUE(contains(
      first_warning(with_member("extensionsUsed", R"(["KHR_materials_unlit", "X_a", "X_b"])")),
      "ignored: X_a, X_b"));
  EXPECT_TRUE(contains(first_warning(with_member("cameras", R"([{"perspective": {"yfov": 45}}])")),
                       "cameras[0]: the field of view"));
  EXPECT_TRUE(contains(first_warning(with_member("scenes", "[{}]")), "nothing to draw"));
}

TEST(BrokenGltf, IsRefusedWithItsPlaceAndCause) {
  const std::string text = GltfText().text();
  GltfText wild;
  wild.buffer[wild.buffer.size() - 2] = 4;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "the file is empty"},
      {"\n<!DOCTYPE html><html>", "this is not a model: it is a web page"},
      {"version https://git-lfs.github.com/spec/v1",
       "this is not a model: it is a Git LFS pointer"},
      {R"({"name": "package"})", "this is JSON, but not a glTF model"},
      {R"({"asset": oops})", "line 1, column 11: this is not valid JSON: \"oops\""},
      {"{\"a\": 1\n \"b\": 2}", "line 2, column 2: this is not valid JSON"},
      {R"({"a": [1}})", "line 1, column 9"},
      {text.substr(0, 100), "the JSON is incomplete"},
      {with_member("asset", R"({"version": "1.0"})"), "this is glTF version 1.0"},
      {with_member("extensionsRequired", R"(["X_magic"])"),
       "it requires an extension that is not supported: X_magic"},
      {with_member("scene", "1"), "scene: index 1 is past the last of 1 scenes"},
      {with_member("nodes", R"([{"mesh": -2}])"), "nodes[0].mesh: expected a whole number"},
      {with_member("nodes", R"([{"mesh": "0"}])"),
       "nodes[0].mesh: expected a number, but found a string"},
      {with_member("nodes", R"([{"scale": [1, 1]}])"), "nodes[0].scale: expected 3 numbers"},
      {with_member("nodes", R"([{"scale": [1e99, 1, 1]}])"), "nodes[0]: the scale is not finite"},
      {with_member("nodes", R"([{"children": [0]}])"), "nodes[0]: its parents form a cycle"},
      {with_member("nodes", R"([{"children": [2]}, {"children": [2]}, {}])"),
       "nodes[2]: it has two parents"},
      {with_member("materials", R"([{"normalTexture": {"index": 0}}])"),
       "materials[0].normalTexture.index: index 0 is past"},
      {wild.text(), "meshes[0].primitives[0]: index 4 is past the last of 4 vertices"},
      {replaced(text, R"("count": 4)", R"("count": 5)"),
       "accessors[0]: a count of 5 from offset 0 runs past"},
      {replaced(text, R"("count": 4)", R"("count": 4, "byteOffset": 9007199254740992)"),
       "accessors[0]: a count of 4 from offset"},
      {replaced(text, R"("VEC2", "count": 4)", R"("VEC2", "count": 3)"),
       "meshes[0].primitives[0].attributes.TEXCOORD_0: its count is 3"},
      {replaced(text, "VEC3", "MAT4"),
       "meshes[0].primitives[0].attributes.POSITION: its accessor's type is MAT4"},
      {replaced(text, "5126", "5000"), "accessors[0]: componentType 5000"},
      {replaced(replaced(text, R"("bufferView": 0,)", ""), R"("count": 4)",
                R"("count": 2000000000)"),
       "accessors[0]: a count of 2000000000 is past the limit"},
      {replaced(text, R"("byteLength": 48)", R"("byteLength": 48, "byteStride": 8)"),
       "accessors[0]: its view's byteStride of 8"},
      {replaced(text, R"("byteOffset": 0)", R"("byteOffset": 90)"),
       "bufferViews[0]: it ends at byte 138"},
      {replaced(text, R"("byteLength": 92)", R"("byteLength": 920)"),
       "buffers[0]: the data is truncated"},
      {replaced(text, "base64,A", "base64,*"), "buffers[0]: the data: URI holds a character"}};
  for (const auto& broken : cases) {
    EXPECT_ERROR(load_text(broken.first), "test.gltf: " + broken.second);
  }
}

TEST(BrokenGltf, IsRefusedAtEveryTruncation) {
  for (const std::string& file : {GltfText().text(), GltfText().glb()}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_ERROR(load_text(file.substr(0, size)), "test.gltf: ");
    }
  }
}

TEST(BrokenGltf, IsRefusedOrDrawnAfterAnyChangeOfBytes) {
  GltfText file;
  file.set_image(R"("bufferView": )" + file.add_view(png_of(Random(1).image({4, 4}))));
  file.members["nodes"] =
      R"([{"scale": [1, 2, 1e1], "children": [1]}, {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}])";
  const std::string whole = file.glb();
  Random random(4);
  int drawn = 0;
  constexpr int trials = 1500;
  for (int trial = 0; trial < trials; ++trial) {
    std::string changed = whole;
    // Digits and the buffer are where a change gets past the parser.
    for (int changes = 1 + random.below(3); changes > 0;) {
      const auto place = static_cast<std::size_t>(random.below(static_cast<int>(whole.size())));
      const bool is_binary = place < 20 || place >= whole.size() - file.buffer.size() - 8;
      if (!is_binary && std::isdigit(whole[place]) == 0) continue;
      changed[place] = static_cast<char>(is_binary ? random.below(256) : '0' + random.below(10));
      --changes;
    }
    drawn += fails_with([&] { picture_of(load_text(changed)); }, "test.gltf: ") ? 0 : 1;
  }
  EXPECT_GT(drawn, trials / 10);
  EXPECT_LT(drawn, trials - trials / 10);
}

}  // namespace
}  // namespace spinney::test
