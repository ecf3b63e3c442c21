#include <algorithm>
#include <utility>

#include "assets/animated_properties.hpp"
#include "core/affine.hpp"
#include "core/srgb.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/gltf/writer.hpp"

namespace spinney::gltf::writer {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

JsonText camera_of(std::size_t index, Document& document) {
  const NamedCamera& named = document.model.cameras[index];
  const Camera camera = completed(named.camera, document.model, document.output);
  const Length near = camera.near_plane.value_or(0_m);
  const Length far = camera.far_plane.value_or(0_m);
  JsonObject json = {{"name", unless(named.name, "")},
                     {"extras", document.extras_of(Annotated::camera, index)}};
  if (const auto* lens = std::get_if<Perspective>(&camera.lens)) {
    json.add("type", "perspective");
    json.add("perspective",
             JsonObject{
                 {"yfov", lens->vertical_fov.in_radians()},
                 {"aspectRatio", camera.aspect_ratio ? JsonText(*camera.aspect_ratio) : JsonText()},
                 {"znear", near},
                 {"zfar", only_if(named.camera.far_plane.has_value(), far)}});
    return json;
  }
  if (near < 0_m) document.output.lacks("near plane behind a camera, so it is moved to the camera");
  const Length half = std::get<Orthographic>(camera.lens).height / 2;
  json.add("type", "orthographic");
  json.add("orthographic", JsonObject{{"xmag", half * camera.aspect_ratio.value_or(1)},
                                      {"ymag", half},
                                      {"znear", std::max(near, 0_m)},
                                      {"zfar", far > 0_m ? far : far - near}});
  return json;
}

bool is_punctual(const Light& light) { return light.type <= LightType::spot; }

JsonText punctual_light_of(std::size_t index, Document& document) {
  const ModelData::NamedLight& named = document.model.lights[index];
  const Light& light = named.light;
  // Keys are written as they are, so what they replace must be too.
  const auto [color, intensity] = document.is_animated(PointerTarget::light, index, "")
                                      ? std::pair(light.color, light.intensity)
                                      : within_range(light.color, light.intensity);
  const double outer = light.outer_cone.in_radians();
  const JsonObject spot = {
      {"innerConeAngle", std::min(light.inner_cone.in_radians(), outer * (1 - 1e-6))},
      {"outerConeAngle", outer}};
  return JsonObject{{"name", unless(named.name, "")},
                    {"type", light_type_names[static_cast<std::size_t>(light.type)]},
                    {"color", color},
                    {"intensity", intensity},
                    {"range", only_if(light.type != LightType::directional,
                                      unless(light.range.value_or(0_m), 0_m))},
                    {"spot", only_if(light.type == LightType::spot, spot)},
                    {"extras", document.extras_of(Annotated::light, index)}};
}

JsonText instancing_of(const Instances& instances, Document& document) {
  std::vector<Vec3> translations;
  std::vector<Vec4> rotations;
  std::vector<Vec3> scales;
  for (const Affine& matrix : instances.matrices()) {
    const Transform transform = decompose(DAffine(matrix)).outer;
    translations.emplace_back(transform.translation);
    rotations.push_back(unit_xyzw(transform.rotation));
    scales.push_back(transform.scale);
  }
  std::vector<Vec3> colors(instances.colors().size());
  std::ranges::transform(instances.colors(), colors.begin(), to_vector);
  if (!colors.empty()) {
    document.output.lacks("colours for instances, so they are in three.js's _COLOR_0");
  }
  return JsonObject{
      {"attributes", JsonObject{{"TRANSLATION", document.add_vectors(translations, Use::other)},
                                {"ROTATION", document.add_vectors(rotations, Use::other)},
                                {"SCALE", document.add_vectors(scales, Use::other)},
                                {"_COLOR_0", document.add_vectors(colors, Use::other)}}}};
}

class NodeWriter {
 public:
  explicit NodeWriter(Document& document) : document_(document), model_(document.model) {}

  JsonText write(std::size_t index, OptionalIndex mesh, const JsonArray& children) {
    const ModelData::Node& node = model_.nodes[index];
    const Transform& transform = node.transform;
    JsonObject json = {{"name", unless(node.name, "")},
                       {"translation", unless(transform.translation, DVec3(0))},
                       {"rotation", unless(unit_xyzw(transform.rotation), Vec4(0, 0, 0, 1))},
                       {"scale", unless(transform.scale, Vec3(1))},
                       {"children", children}};
    JsonObject extensions;
    JsonObject extras;
    if (mesh) {
      json.add("mesh", *mesh);
      if (node.skin) json.add("skin", number_of_skin(*node.skin));
      json.add("weights", only_if(!node.morph_weights.empty(), JsonText(node.morph_weights)));
      if (node.instances) {
        document_.extend(extensions, "EXT_mesh_gpu_instancing",
                         instancing_of(*node.instances, document_));
      }
      add_flags(node.flags, extras);
    }
    if (!node.is_visible || document_.is_animated(PointerTarget::node, index, visibility_path)) {
      document_.extend(extensions, "KHR_node_visibility", JsonObject{{"visible", node.is_visible}});
    }
    if (node.camera) json.add("camera", *node.camera);
    if (node.light) add_light(*node.light, extensions, extras);
    json.add("extensions", extensions);
    json.add("extras", document_.extras_of(Annotated::node, index, as_extras(extras)));
    return json;
  }

  JsonArray skins;
  JsonArray lights;

 private:
  std::size_t number_of_skin(std::size_t index) {
    const auto [entry, is_new] = skin_numbers_.emplace(index, skins.size());
    if (!is_new) return entry->second;
    const ModelData::Skin& skin = model_.skins[index];
    JsonArray joints;
    for (const std::size_t joint : skin.joints) joints.add(joint);
    JsonObject json = {{"name", document_.name_of(Annotated::skin, index)},
                       {"joints", joints},
                       {"extras", document_.extras_of(Annotated::skin, index)}};
    const std::vector<glm::mat4> matrices(skin.inverse_binds.begin(), skin.inverse_binds.end());
    if (!matrices.empty()) {
      json.add("inverseBindMatrices",
               document_.add_floats({&matrices[0][0].x, 16 * matrices.size()}, 16, Use::other));
    }
    return skins.add(json);
  }

  void add_flags(const ModelData::Flags& flags, JsonObject& extras) {
    if (flags.render_order != 0) document_.output.lacks_for_others("render order");
    extras.add("render_order", unless(flags.render_order, 0));
    extras.add("cast_shadow", unless(flags.cast_shadow, false));
    extras.add("receive_shadow", unless(flags.receive_shadow, false));
  }

  void add_light(std::size_t index, JsonObject& extensions, JsonObject& extras) {
    const ModelData::NamedLight& named = model_.lights[index];
    const Light& light = named.light;
    JsonObject more = {{"cast_shadow", unless(light.cast_shadow, false)},
                       {"shadow", shadow_maps_of(light)},
                       {"falloff", falloff_of(light)},
                       {"decay", unless(light.decay, 2)}};
    if (!falloff_of(light).empty() || light.decay != 2) {
      document_.output.lacks_for_others("falloff but its own");
    }
    if (light.cast_shadow) document_.output.lacks_for_others("shadow settings");
    add_size(light, more, document_.output);
    if (is_punctual(light)) {
      const std::size_t number = lights.add(punctual_light_of(index, document_));
      document_.light_numbers[index].push_back(number);
      document_.extend(extensions, "KHR_lights_punctual", JsonObject{{"light", number}});
    } else {
      const bool is_rectangle = light.type == LightType::rectangle;
      document_.output.lacks_for_others(is_rectangle ? "rectangular light"
                                                     : "ambient or hemisphere light");
      more.add("name", unless(named.name, ""));
      more.add("type", light_type_names[static_cast<std::size_t>(light.type)]);
      more.add("color", light.color);
      more.add("ground_color", unless(light.ground_color, {}));
      more.add("intensity", light.intensity);
      more.add("width", only_if(is_rectangle, light.width));
      more.add("height", only_if(is_rectangle, light.height));
    }
    extras.add("light", more);
  }

  Document& document_;
  const ModelData& model_;
  std::map<std::size_t, std::size_t> skin_numbers_;
};

JsonText scene_of(const JsonArray& roots, Document& document) {
  const ModelData& model = document.model;
  JsonObject extras = {{"has_shadow_flags", unless(model.has_shadow_flags, false)}};
  if (model.fog) {
    document.output.lacks_for_others("fog");
    extras.add("fog", fog_of(*model.fog, model.fog->color));
  }
  return JsonObject{{"name", document.name_of(Annotated::scene, 0)},
                    {"nodes", roots},
                    {"extras", document.extras_of(Annotated::scene, 0, as_extras(extras))}};
}

}  // namespace

void write_nodes(Document& document, std::span<const OptionalIndex> meshes, JsonObject& root) {
  const ModelData& model = document.model;
  JsonArray roots;
  std::vector<JsonArray> children(model.nodes.size());
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const OptionalIndex parent = model.nodes[i].parent;
    (parent ? children[*parent] : roots).add(i);
  }
  NodeWriter writer(document);
  JsonArray nodes;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    nodes.add(writer.write(i, meshes[i], children[i]));
  }
  if (!writer.skins.empty() && roots.size() > 1) {  // A skin's joints must have one root.
    const std::size_t above_all = nodes.add(JsonObject{{"children", std::exchange(roots, {})}});
    roots.add(above_all);
  }

  JsonArray scenes;
  root.add("scene", scenes.add(scene_of(roots, document)));
  root.add("scenes", scenes);
  root.add("nodes", nodes);
  root.add("skins", writer.skins);
  JsonArray cameras;
  for (std::size_t i = 0; i < model.cameras.size(); ++i) cameras.add(camera_of(i, document));
  root.add("cameras", cameras);
  root.add("extensions",
           JsonObject{{"KHR_lights_punctual", JsonObject{{"lights", writer.lights}}}});
}

}  // namespace spinney::gltf::writer
