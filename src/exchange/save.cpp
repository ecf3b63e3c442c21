#include "spinney/exchange/save.hpp"

#include <algorithm>

#include "assets/checks.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/write_files.hpp"
#include "exchange/capture.hpp"
#include "exchange/export_files.hpp"
#include "loaders/spny.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;
using Writer = void (*)(ModelData, exchange::Export&);

Writer writer_for(std::string_view extension) {
  if (extension == ".glb") return exchange::write_glb;
  if (extension == ".gltf") return exchange::write_gltf;
  if (extension == ".obj") return exchange::write_obj;
  if (extension == ".json") return exchange::write_scene_json;
  fail("a model's name must end in .spny, .glb, .gltf, .obj or .json");
}

void save_optimised(const fs::path& path, ModelData model) {
  model.scenes.clear();
  model.variants.clear();
  model.annotations.omissions.clear();
  spny::write_model(std::move(model), {},
                    [&](std::span<const Bytes> pieces) { write_pieces(path, pieces); });
}

std::vector<std::string> save(const fs::path& path, const Model& model) {
  const std::string extension = to_lower(path.extension().string());
  const ModelData& data = ModelData::of(model);
  if (exchange::is_among_files(path, model.side_files())) {
    fail("{}: this file is one of the inputs; choose another name", path.string());
  }
  with_place(path.string(), [&] { check_model(data); });  // Or it could not be read again.
  std::set<std::string> warnings;
  if (extension == ".spny") {
    save_optimised(path, data);
  } else {
    warnings = exchange::write_export(path, model.side_files(), [&](exchange::Export& output) {
      const Writer write = writer_for(extension);
      write(ModelData::of(data.is_left_handed ? with_other_handedness(model) : model), output);
    });
  }

  if (data.scenes.size() > 1) warnings.insert("only the scene that was loaded is written");
  if (!data.variants.empty())
    warnings.insert("only the material variant that was loaded is written");
  for (const std::string& thing : data.annotations.omissions)
    warnings.insert("it is written without " + thing);
  std::vector<std::string> lines;
  lines.reserve(warnings.size());
  for (const std::string& warning : warnings) {
    lines.push_back(one_line(fmt::format("{}: {}", path.string(), warning)));
  }
  return lines;
}

}  // namespace

std::vector<std::string> save_model(const fs::path& path, const Model& model,
                                    const SaveOptions& options) {
  std::vector<std::string> warnings;
  Workers(options.threads).run([&] { warnings = save(path, model); });
  return warnings;
}

std::vector<std::string> save_scene(const fs::path& path, const Scene& scene, const Assets& assets,
                                    Entity root, const SaveOptions& options) {
  ModelData captured =
      with_place(path.string(), [&] { return exchange::capture(scene, assets, root); });
  std::vector<std::string> warnings =
      save_model(path, ModelData::seal(std::move(captured)), options);
  const SceneData& data = SceneData::of(scene);
  const auto is_saved = [&](std::uint32_t node) {
    return !root || data.hierarchy.is_within(node, root.index());
  };
  if (std::ranges::any_of(data.fields.owners(), is_saved)) {
    warnings.push_back(one_line(path.string() + ": a field is left out; save_world keeps it"));
  }
  if (std::ranges::any_of(data.user_data.owners(), is_saved)) {
    warnings.push_back(one_line(path.string() + ": the user data of nodes is left out"));
  }
  if (std::ranges::any_of(data.effects.owners(), is_saved)) {
    warnings.push_back(one_line(path.string() + ": an effect is left out"));
  }
  return warnings;
}

}  // namespace spinney
