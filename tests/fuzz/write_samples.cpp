// Fills a folder with small files of each format, for the fuzzers and the export checks to start
// from. What was in its subfolders goes.

#include <fmt/core.h>

#include <fstream>

#include "core/bytes.hpp"
#include "support/animated_gltf.hpp"
#include "support/effect_text.hpp"
#include "support/ktx2_writer.hpp"
#include "support/mesh_files.hpp"
#include "support/picture_files.hpp"
#include "support/sample_robot.hpp"
#include "support/sample_scene.hpp"

namespace spinney::test {
namespace {

namespace fs = std::filesystem;

void write(const fs::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
}

/// With its side files in URIs, since the fuzzers read no side file.
void save_as_one_text(const fs::path& path, const Shot& shot) {
  const ScratchFolder scratch;
  save_scene(scratch / "a.gltf", shot.scene, shot.assets);
  std::string text = scratch.read("a.gltf");
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch.path())) {
    const std::string name = entry.path().filename();
    if (const std::size_t place = text.find(name); place != std::string::npos) {
      text.replace(place, name.size(),
                   "data:application/octet-stream;base64," + base64(scratch.read(name)));
    }
  }
  write(path, text);
}

void write_samples(const fs::path& folder) {
  for (const char* format : {"3mf", "effect", "fbx", "gltf", "ktx2", "obj", "off", "picture", "ply",
                             "scene_json", "spny", "stl", "urdf"}) {
    fs::remove_all(folder / format);
    fs::create_directories(folder / format);
  }
  const Shot sample = make_sample_scene();
  const GltfText puppet = make_puppet();
  for (const char* name : {"gltf/sample.glb", "scene_json/sample.json", "spny/sample.spny"}) {
    save_scene(folder / name, sample.scene, sample.assets);
  }
  save_as_one_text(folder / "gltf/sample.gltf", sample);
  write(folder / "gltf/puppet.gltf", puppet.text());
  write(folder / "gltf/puppet.glb", puppet.glb());
  save_model(folder / "scene_json/puppet.json", load_text(puppet.text()));
  save_model(folder / "spny/puppet.spny", load_text(puppet.text()));
  write(folder / "scene_json/shapes.json", scene_of_shapes());

  write(folder / "effect/busy.efkproj", busy_project().efkproj());
  write(folder / "effect/busy.efkefc", busy_project().efkefc());
  write(folder / "effect/busy.tree", busy_project().packed());
  write(folder / "effect/wedge.efkmodel", wedge_efkmodel());

  write(folder / "urdf/arm.urdf", sample_robot);
  for (const auto& [name, file] : sample_meshes()) write(folder / name, file);
  for (const auto& [name, file] : sample_pictures()) {
    write(folder / "picture" / name, as_text(file));
  }

  Random random(1);
  write(folder / "ktx2/etc1s.ktx2", as_text(random_etc1s(random, {24, 12}).file()));
  for (const std::uint32_t scheme : {0u, 2u, 3u}) {
    Ktx2 uastc = random_uastc(random, {20, 16});
    uastc.scheme = scheme;
    write(folder / fmt::format("ktx2/uastc_{}.ktx2", scheme), as_text(uastc.file()));
  }
  constexpr std::uint32_t rgba_format = 37;
  write(folder / "ktx2/plain.ktx2",
        as_text(Ktx2{.vulkan_format = rgba_format, .color_model = 1, .level = File(64)}.file()));
}

}  // namespace
}  // namespace spinney::test

int main(int count, char** arguments) {
  try {
    spinney::test::write_samples(count > 1 ? arguments[1] : "samples");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
