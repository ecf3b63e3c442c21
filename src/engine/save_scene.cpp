#include "spinney/engine/save_scene.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/capture.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

std::vector<std::string> save_scene(const std::filesystem::path& path, const Scene& scene,
                                    const Assets& assets, Entity root, const SaveOptions& options) {
  ModelData captured = with_place(path.string(), [&] { return capture(scene, assets, root); });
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
