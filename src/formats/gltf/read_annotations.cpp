#include <algorithm>
#include <set>

#include "formats/common/read_extras.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {
namespace {

bool has_extras(const Json& item) {
  return item.is_object() && !item["extras"].users_text({}).empty();
}

/// The rest of the reader has not looked at these, so they may be anything.
std::span<const Json> items_if_any(const Json& list) {
  return list.is_array() ? list.items() : std::span<const Json>();
}

void note_attributes(const Json& mesh, std::set<std::string>& omissions) {
  constexpr auto kept = std::to_array<std::string_view>(
      {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0", "JOINTS_0",
       "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1"});
  for (const Json& primitive : mesh["primitives"].items()) {
    for (const Json& attribute : primitive["attributes"].members()) {
      if (std::ranges::find(kept, attribute.key()) != kept.end()) continue;
      omissions.insert(fmt::format("the vertex attribute {}", attribute.key().substr(0, 40)));
    }
  }
}

std::vector<std::string> omissions_of(const Json& root, const NodeNumbers& numbers,
                                      const ModelData& model) {
  std::set<std::string> omissions;
  for (const char* list : {"accessors", "bufferViews", "buffers", "samplers", "textures"}) {
    if (std::ranges::any_of(items_if_any(root[list]), has_extras)) {
      omissions.insert(fmt::format("the extras of {}", list));
    }
  }
  for (const Json& animation : root["animations"].items()) {
    if (std::ranges::any_of(animation["channels"].items(), has_extras) ||
        std::ranges::any_of(animation["samplers"].items(), has_extras)) {
      omissions.insert("the extras of animation channels and samplers");
    }
  }
  std::vector<bool> is_used(model.meshes.size());
  for (const ModelData::Node& node : model.nodes) {
    if (node.mesh) is_used[*node.mesh] = true;
  }
  for (std::size_t mesh = 0; mesh < is_used.size(); ++mesh) {
    if (is_used[mesh]) note_attributes(root["meshes"].items()[mesh], omissions);
  }
  // Where there are other scenes, they have a warning of their own.
  if (model.scenes.size() <= 1 && (std::ranges::count(numbers, ModelData::OptionalIndex()) > 0 ||
                                   std::count(is_used.begin(), is_used.end(), false) > 0)) {
    omissions.insert("the nodes and meshes that are not in the scene");
  }
  return {omissions.begin(), omissions.end()};
}

}  // namespace

void read_annotations(const File& file, ModelData::OptionalIndex scene, const NodeNumbers& numbers,
                      ModelData& model) {
  const Json& root = file.root();
  if (const Json& copyright = root["asset"]["copyright"]; copyright.is_text()) {
    model.annotations.copyright = copyright.text();
  }
  annotate(model, Annotated::asset, 0, root["asset"]["extras"]);
  annotate(model, Annotated::file, 0, root["extras"]);
  if (const std::span scenes = root["scenes"].items(); !scenes.empty()) {
    const Json& chosen =
        scenes[scene ? *scene : file.optional_index(root["scene"], "scenes").value_or(0)];
    annotate(model, Annotated::scene, 0, chosen["extras"], chosen.name());
  }
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (const ModelData::OptionalIndex node = numbers[i]) {
      annotate(model, Annotated::node, *node, root["nodes"].items()[i]["extras"]);
    }
  }
  for (const auto& [kind, list] :
       {std::pair(Annotated::mesh, &root["meshes"]),
        {Annotated::surface, &root["materials"]},
        {Annotated::camera, &root["cameras"]},
        {Annotated::light, &root.extension("KHR_lights_punctual")["lights"]},
        {Annotated::skin, &root["skins"]},
        {Annotated::clip, &root["animations"]}}) {
    const bool has_no_name_field = kind == Annotated::mesh || kind == Annotated::skin;
    for (std::size_t i = 0; i < list->items().size(); ++i) {
      const Json& item = list->items()[i];
      if (item.is_object()) {
        annotate(model, kind, i, item["extras"], has_no_name_field ? item.name() : "");
      }
    }
  }
  model.annotations.uses_node_visibility =
      !std::ranges::all_of(model.nodes, &ModelData::Node::is_visible);
  model.annotations.omissions = omissions_of(root, numbers, model);
}

}  // namespace spinney::gltf
