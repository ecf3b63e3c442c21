
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/three/names.hpp"
#include "formats/three/writer.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney::three::writer {
namespace {

JsonObject camera_of(const NamedCamera& named, Document& document) {
  const Camera camera = completed(named.camera, document.model, document.output);
  JsonObject json = {{"near", camera.near_plane.value_or(0_m)},
                     {"far", camera.far_plane.value_or(0_m)}};
  if (const auto* lens = std::get_if<Perspective>(&camera.lens)) {
    json.add("type", "PerspectiveCamera");
    json.add("fov", lens->vertical_fov.in_degrees());
    json.add("aspect", camera.aspect_ratio.value_or(1));
    return json;
  }
  const Length half = std::get<Orthographic>(camera.lens).height / 2;
  json.add("type", "OrthographicCamera");
  json.add("left", -half * camera.aspect_ratio.value_or(1));
  json.add("right", half * camera.aspect_ratio.value_or(1));
  json.add("bottom", -half);
  json.add("top", half);
  return json;
}

JsonObject light_of(const Light& light) {
  const Color brightest = to_color(glm::max(to_vector(light.color), to_vector(light.ground_color)));
  const float excess = within_range(brightest, 1).second;
  const auto hex = [&](const Color& color) { return to_hex(to_color(to_vector(color) / excess)); };
  JsonObject json = {
      {"type", spinney::three::light_types[static_cast<std::size_t>(light.type)]},
      {"color", hex(light.color)},
      {"intensity", light.intensity * excess},
      {"groundColor", only_if(light.type == LightType::hemisphere, hex(light.ground_color))}};
  if (light.type == LightType::point || light.type == LightType::spot) {
    json.add("distance", light.range.value_or(0_m));
    json.add("decay", unless(light.decay, 2));
  }
  if (light.type == LightType::spot) {
    json.add("angle", light.outer_cone.in_radians());
    json.add("penumbra", 1 - light.inner_cone.in_radians() / light.outer_cone.in_radians());
  }
  if (light.type == LightType::rectangle) {
    json.add("width", light.width);
    json.add("height", light.height);
  }
  if (light.cast_shadow && light.type <= LightType::spot) {
    json.add("castShadow", true);
    json.add("shadow", JsonObject{{"mapSize", glm::dvec2(light.shadow.size)}});
  }

  return json;
}

/// One thing on a node. An object of three.js's can be only one.
struct Content {
  JsonObject json;
  std::string name;
  bool has_weights = false;
  JsonArray children{};
  JsonObject own_keys{};
  std::string_view extras{};  ///< The user's.
};

class ObjectWriter {
 public:
  ObjectWriter(Document& document, MeshObjects& mesh_objects)
      : document_(document),
        model_(document.model),
        mesh_objects_(mesh_objects),
        meshes_(document),
        world_(model_.world_matrices()),
        children_(world_.size()),
        is_joint_(world_.size()) {
    mesh_objects_.resize(world_.size());
    for (const ModelData::Skin& skin : model_.skins) {
      for (const std::size_t joint : skin.joints) is_joint_[joint] = true;
    }
    for (std::size_t i = 0; i < world_.size(); ++i) {
      const OptionalIndex parent = model_.nodes[i].parent;
      (parent ? children_[*parent] : roots_).push_back(i);
    }
  }

  JsonArray write_all() {
    JsonArray objects;
    for (const std::size_t root : roots_) objects.add(write(root, 1));
    return objects;
  }

 private:
  [[nodiscard]] std::string uuid_of(std::size_t node) const {
    return document_.uuid_of(Document::Kind::node, node);
  }

  JsonText write(std::size_t index, int depth) {
    constexpr int deepest = LoadLimits().nesting / 2 - 8;  // So that it can be read again.
    if (depth > deepest) {
      fail(ErrorKind::limit, "Scene JSON nests its nodes, and these are more than {} deep",
           deepest);
    }
    const ModelData::Node& node = model_.nodes[index];
    std::vector<Content> contents = contents_of(index);
    const std::string_view own_type =
        is_joint_[index] && node.levels.empty() ? "Bone" : (node.levels.empty() ? "Group" : "LOD");
    Content whole = {{{"type", own_type}}, node.name};
    const std::string& extras = model_.annotations.of(Annotated::node, index).extras;
    if (contents.size() == 1 && own_type == "Group" &&
        (extras.empty() || contents[0].extras.empty()) &&
        (contents[0].name == node.name || node.name.empty())) {
      whole = std::move(contents[0]);
      contents.clear();
    }
    for (Content& content : contents) {
      content.json.add("position", Vec3(0));  // three.js would start some lights a metre up.
      whole.children.add(finish(std::move(content), index, document_.new_uuid()));
    }
    for (const std::size_t child : children_[index]) whole.children.add(write(child, depth + 1));

    if (!extras.empty()) whole.extras = extras;
    JsonObject& json = whole.json;
    json.add("position", node.transform.translation);
    json.add("quaternion", unit_xyzw(node.transform.rotation));
    json.add("scale", node.transform.scale);
    json.add("visible", unless(node.is_visible, true));
    JsonArray levels;
    for (const ModelData::Level& level : node.levels) {
      levels.add(JsonObject{{"object", uuid_of(level.node)},
                            {"distance", level.distance},
                            {"hysteresis", level.hysteresis}});
    }
    json.add("levels", levels);
    json.add("autoUpdate", unless(node.updates_levels, true));
    return finish(std::move(whole), index, uuid_of(index));
  }

  JsonText finish(Content content, std::size_t node, const std::string& uuid) {
    const ModelData::Flags& flags = model_.nodes[node].flags;
    if (content.has_weights) mesh_objects_[node].push_back(uuid);
    content.json.add("uuid", uuid);
    content.json.add("name", unless(content.name, ""));
    content.json.add("layers", flags.layers);
    content.json.add("renderOrder", unless(flags.render_order, 0));
    content.json.add("userData", with_users_extras(as_extras(content.own_keys), content.extras,
                                                   document_.output));
    content.json.add("children", content.children);
    return content.json;
  }

  std::vector<Content> contents_of(std::size_t index) {
    const ModelData::Node& node = model_.nodes[index];
    std::vector<Content> contents;
    const auto add_mesh = [&](JsonObject json, bool has_weights) {
      json.add("frustumCulled", unless(node.flags.frustum_culled, true));
      json.add("castShadow", unless(node.flags.cast_shadow, false));
      json.add("receiveShadow", unless(node.flags.receive_shadow, false));
      contents.push_back({std::move(json), node.name, has_weights});
    };
    if (node.mesh) {
      for (const ModelData::Part& part : model_.meshes[*node.mesh]) {
        add_mesh(meshes_.write(node, part), !node.morph_weights.empty());
      }
    }
    if (node.batch) {
      const ModelData::Batch& batch = model_.batches[*node.batch];
      add_mesh(meshes_.write(batch), false);
      const bool has_limits = batch.max_instances || batch.max_vertices || batch.max_indices;
      contents.back().own_keys.add("has_no_limits", unless(!has_limits, false));
    }
    if (node.camera) {
      const NamedCamera& camera = model_.cameras[*node.camera];
      contents.push_back(
          {camera_of(camera, document_), camera.name.empty() ? node.name : camera.name});
      contents.back().extras = model_.annotations.of(Annotated::camera, *node.camera).extras;
    }
    if (node.light) contents.push_back(light_content(index, *node.light));
    return contents;
  }

  Content light_content(std::size_t index, std::size_t light) {
    const ModelData::NamedLight& named = model_.lights[light];
    const ModelData::Node& node = model_.nodes[index];
    const LightType type = named.light.type;
    Content content = {light_of(named.light), named.name.empty() ? node.name : named.name};
    content.own_keys = {{"shadow", shadow_maps_of(named.light)},
                        {"falloff", falloff_of(named.light)}};
    add_size(named.light, content.own_keys, document_.output);
    if (type == LightType::rectangle && named.light.cast_shadow) {
      document_.output.lacks_for_others("shadows from a rectangular light");
      content.own_keys.add("cast_shadow", true);
    }
    content.extras = model_.annotations.of(Annotated::light, light).extras;
    if (type == LightType::directional || type == LightType::spot) {
      const std::string target =
          node.light_target ? uuid_of(*node.light_target) : document_.new_uuid();
      content.json.add("target", target);
      if (!node.light_target) {
        content.children.add(
            JsonObject{{"uuid", target}, {"type", "Object3D"}, {"position", Vec3(0, 0, -1)}});
      }
    }
    return type == LightType::hemisphere ? sky_of(std::move(content), index) : content;
  }

  /// The sky lies toward the light's place in the world, so it hangs where that comes out right.
  Content sky_of(Content light, std::size_t index) {
    const DAffine& world = world_[index];
    const DVec3 up = to_matrix(without_scale(world))[1];
    const DVec3 place = glm::inverse(glm::dmat3(world)) * (up - world[3]);
    Content holder = {{{"type", "Group"}}, model_.nodes[index].name};
    light.json.add("position", is_finite(place) ? place : up);
    holder.children.add(finish(std::move(light), index, document_.new_uuid()));
    return holder;
  }

  Document& document_;
  const ModelData& model_;
  MeshObjects& mesh_objects_;
  MeshWriter meshes_;
  std::vector<DAffine> world_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<std::size_t> roots_;
  std::vector<bool> is_joint_;
};

}  // namespace

JsonArray write_objects(Document& document, MeshObjects& meshes) {
  return ObjectWriter(document, meshes).write_all();
}

}  // namespace spinney::three::writer
