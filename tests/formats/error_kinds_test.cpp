
#include "core/bytes.hpp"
#include "support/gltf_text.hpp"

namespace spinney::test {
namespace {

TEST(ErrorKinds, TellWhatWentWrongWithAFile) {
  const ScratchFolder folder;
  GltfText file;
  const auto good = folder.write("good.glb", file.glb());
  EXPECT_KIND(load_model(folder / "absent.glb"), missing_file);
  EXPECT_KIND(load_model(folder.write("lonely.gltf", file.text("absent.bin"))), missing_file);
  EXPECT_KIND(load_image(folder / "absent.png"), missing_file);
  EXPECT_KIND(load_world(folder.path()), missing_file);
  EXPECT_KIND(grow_world(folder / "absent.toml"), missing_file);

  EXPECT_KIND(load_model(folder.write("cut.glb", file.glb().substr(0, 40))), bad_file);
  EXPECT_KIND(load_model(folder.write("nosy.gltf", file.text("../a.bin"))), bad_file);
  EXPECT_KIND(load_image(good), bad_file);
  EXPECT_KIND(decode_image(as_bytes("\x89PNG")), bad_file);
  EXPECT_KIND(load_effect(folder.write("a.efkefc", "EFKE")), bad_file);
  EXPECT_KIND(grow_world(folder.write("a.toml", "sede = 1")), bad_file);
  file.members["nodes"] = R"([{"mesh": 7}])";
  EXPECT_KIND(load_text(file.text()), bad_file);

  EXPECT_KIND(load_model(good, {.limits = {.vertices = 1}}), limit);
  EXPECT_KIND(load_model(good, {.limits = {.time = seconds(1e-9)}}), limit);
  EXPECT_KIND(load_model(good, {.scene = "absent"}), misuse);
  EXPECT_KIND(load_model(good, {.threads = -1}), misuse);
  EXPECT_KIND(save_model(folder / "a.fbx", load_model(good)), misuse);
  EXPECT_KIND(save_model(folder / "absent/a.glb", load_model(good)), system);
}

TEST(ErrorKinds, ComeBackFromTheImportersProcess) {
  const ScratchFolder folder;
  EXPECT_KIND(load_model(folder.write("a.obj", "v 0 0 0\nf 1 2 3\n")), bad_file);
  EXPECT_KIND(load_model(folder.write("a.dae", "<COLLADA><a><b><c/></b></a></COLLADA>"),
                         {.limits = {.nesting = 2}}),
              limit);
}

TEST(ErrorKinds, TellMisuseFromCancelling) {
  Scene scene;
  const Assets assets;
  EXPECT_KIND(scene.name(Entity()), misuse);
  EXPECT_KIND(make_box(-1_m), misuse);
  EXPECT_KIND(render(scene, assets, {.samples = 3}), misuse);
  EXPECT_KIND(render(scene, assets, {.size = {20000, 1}}), limit);
  Progress progress;
  progress.cancel();
  EXPECT_KIND(render(scene, assets, {.progress = &progress}), cancelled);
  EXPECT_KIND(load_model(ModelBytes{as_bytes(GltfText().glb())}, {.progress = &progress}),
              cancelled);
}

}  // namespace
}  // namespace spinney::test
