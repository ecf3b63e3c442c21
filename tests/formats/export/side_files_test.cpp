#include <set>

#include "core/file_calls.hpp"
#include "formats/common/export.hpp"
#include "formats/obj/write_mtl.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

class ExportedFiles : public testing::TestWithParam<std::pair<std::string, std::string>> {
 protected:
  /// The two differ in all of their files.
  static Shot make_shot(bool is_second) {
    Shot shot;
    Material material = unlit({1, is_second ? 0.5f : 1, 1});
    material.base_color_map = shot.add_map(Random(is_second ? 1 : 2).image({4, 4}));
    shot.add(is_second ? make_sphere(0.8_m) : make_box(), material);
    return shot;
  }
  void save(bool is_second) const {
    const Shot shot = make_shot(is_second);
    save_scene(folder / name, shot.scene, shot.assets);
  }
  [[nodiscard]] Image picture() const {
    const Model model = load_model(folder / name, {.threads = 1});
    EXPECT_TRUE(model.warnings().empty());
    Shot shot;
    instantiate(shot.scene, shot.assets, model);
    shot.options.environment = Environment::studio();
    return shot.picture();
  }
  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> all;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      all.insert(entry.path().filename());
    }
    return all;
  }

  ScratchFolder folder;
  const std::string name = GetParam().first;
  const std::string side_name = GetParam().second;
};

TEST_P(ExportedFiles, LeaveAnUnrelatedFileOfTheSameNameAlone) {
  folder.write(side_name, "another model's");
  save(false);
  const Image first = picture();
  save(true);
  EXPECT_NE(picture(), first);
  EXPECT_EQ(folder.read(side_name), "another model's");
  EXPECT_EQ(names().size(), 4);
}

TEST_P(ExportedFiles, AreTheOldModelOrTheNewAfterEveryRename) {
  save(true);
  const Image newer = picture();
  save(false);
  const Image older = picture();
  const std::set<std::string> before = names();
  EXPECT_TRUE(before.contains(side_name));
  std::string states;
  const FileCallSpy spy([&](std::string_view call, const std::string&) {
    if (call == "rename") states += picture() == older ? 'o' : (picture() == newer ? 'n' : '?');
  });
  save(true);
  EXPECT_EQ(states, "oonnnn");
  EXPECT_EQ(names(), before);
}

INSTANTIATE_TEST_SUITE_P(Of, ExportedFiles,
                         testing::Values(std::pair("a.gltf", "a.bin"), std::pair("a.obj", "a.mtl")),
                         [](const auto& each) { return each.param.first.substr(2); });

TEST(ObjText, GoesOutInPiecesHoweverLongItIs) {
  ModelData model;
  model.geometries = {make_sphere()};
  model.meshes = {{{}}};
  model.nodes = {{.mesh = 0, .instances = Instances(100)}};
  Export output("a");
  write_obj(model, output);
  std::size_t total = 0;
  std::size_t largest = output.content.size();
  output.write_rest([&](Bytes piece) {
    total += piece.size();
    largest = std::max(largest, piece.size());
  });
  EXPECT_GT(total, 5'000'000);
  EXPECT_LT(largest, 1'100'000);
}

TEST(ReplacedModel, KeepsThePicturesOfItsUserAndTheSideFilesOfAnotherProgram) {
  const ScratchFolder folder;
  Shot shot;
  shot.add(make_box(), {});
  folder.write("a.obj", "# Spinney 1.1.0\nmtllib a.mtl\n");
  folder.write("a.mtl", "newmtl m\nmap_Kd a_painted.png\nmap_Ke a_obj_0.png\n");
  for (const char* name : {"a_painted.png", "a_obj_0.png", "b.mtl"}) folder.write(name, "old");
  folder.write("b.obj", "# Blender\nmtllib b.mtl\n");
  for (const char* name : {"a.obj", "b.obj"}) save_scene(folder / name, shot.scene, shot.assets);
  EXPECT_EQ(folder.read("a_painted.png") + folder.read("b.mtl"), "oldold");
  EXPECT_FALSE(std::filesystem::exists(folder / "a_obj_0.png"));
}

}  // namespace
}  // namespace spinney::test
