#include "formats/common/read_extras.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {

void read_extras(const File& file, ModelData::OptionalIndex scene, const NodeNumbers& numbers,
                 ModelData& model) {
  const std::span scenes = file.root()["scenes"].items();
  if (scenes.empty()) return;
  const Json& of_scene = own_extras(scenes[scene.value_or(0)]["extras"]);
  model.fog = read_fog(of_scene["fog"]);
  model.has_shadow_flags = of_scene["has_shadow_flags"].is_true();

  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Json& extras = own_extras(file.root()["nodes"].items()[i]["extras"]);
    const ModelData::OptionalIndex number = numbers[i];
    if (!extras || !number) continue;
    ModelData::Node& node = model.nodes[*number];
    node.flags.render_order = read_order(extras["render_order"]);
    node.flags.cast_shadow = extras["cast_shadow"].is_true();
    node.flags.receive_shadow = extras["receive_shadow"].is_true();
    if (!extras["light"]) continue;
    if (!node.light) {
      node.light = model.lights.size();
      model.lights.push_back({extras["light"].name(), {}});
    }
    read_light_extras(extras["light"], model.lights[*node.light].light);
  }
}

}  // namespace spinney::gltf
