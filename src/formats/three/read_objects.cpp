#include <algorithm>
#include <array>
#include <bit>

#include "core/affine.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/three/names.hpp"
#include "formats/three/reader.hpp"

namespace spinney::three {
namespace {

struct MeshKind {
  std::string_view type;
  Mode mode;
};

constexpr auto mesh_kinds = std::to_array<MeshKind>({
    {"Mesh", Mode::triangles},
    {"SkinnedMesh", Mode::triangles},
    {"InstancedMesh", Mode::triangles},
    {"LineSegments", Mode::segments},
    {"Line", Mode::strip},
    {"LineLoop", Mode::loop},
    {"Points", Mode::points},
    {"PointCloud", Mode::points},
});

/// Three angles, and perhaps their order.
Quat read_euler(const Json& json) {
  const bool has_order = json.is_array() && json.holds_more_than_numbers();
  const std::span items = has_order ? json.items() : std::span<const Json>();
  if (has_order && items.size() != 4) json.fail("expected three angles and their order");
  const DVec3 angles = has_order ? DVec3(items[0].number(), items[1].number(), items[2].number())
                                 : json.vector_or(DVec3(0));
  glm::dquat rotation(1, 0, 0, 0);
  for (const char letter : has_order ? items[3].text() : "XYZ") {
    const int axis = letter - 'X';
    if (axis < 0 || axis > 2) json.fail("its order is not made of X, Y and Z");
    rotation *= glm::angleAxis(angles[axis], glm::dmat3(1)[axis]);
  }
  return rotation;
}

Transform read_transform(const Json& object) {
  const Vec4 xyzw = object["quaternion"].vector_or(glm::dvec4(0));
  return {object["position"].vector_or(DVec3(0)),
          xyzw != Vec4(0) ? Quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z) : read_euler(object["rotation"]),
          object["scale"].vector_or(DVec3(1))};
}

ModelData::Flags read_flags(const Json& object) {
  // JavaScript's bitwise operators give signed numbers.
  const double layers = std::clamp<double>(object["layers"].number_or(1), INT32_MIN, UINT32_MAX);
  return {static_cast<std::uint32_t>(static_cast<std::int64_t>(layers)),
          read_order(object["renderOrder"]), object["frustumCulled"].flag_or(true),
          object["castShadow"].is_true(), object["receiveShadow"].is_true()};
}

class ObjectReader {
 public:
  ObjectReader(ReadContext& reading, MeshReader& meshes)
      : reading_(reading), model_(reading.model), meshes_(meshes) {}

  NodeNames read_all(const Json& root) {
    read(root, std::nullopt);
    world_ = model_.world_matrices();
    // These name objects that may come later.
    for (const auto& [node, object] : names_.objects) {
      if ((*object)["skeleton"]) read_skin(*object, node);
      if ((*object)["type"].text_or("") == "LOD") read_levels(*object, node);
      if (const OptionalIndex light = model_.nodes[node].light) {
        aim(*object, node, model_.lights[*light].light.type);
      }
    }
    return std::move(names_);
  }

 private:
  void read(const Json& object, OptionalIndex parent) {
    reading_.budget.spend_nodes(1);
    const std::size_t first = model_.nodes.size();
    const std::size_t index = add_node(object, parent);
    model_.nodes[first].is_visible = object["visible"].flag_or(true);
    model_.nodes[index].flags = read_flags(object);
    names_.objects.emplace(index, &object);
    if (object["uuid"]) names_.by_uuid.emplace(object["uuid"].text(), index);
    names_.by_name.emplace(object.name(), index);
    for (const Json& clip : object["animations"].items()) {
      names_.by_clip.emplace(clip.text(), index);
    }
    annotate(model_, Annotated::node, index, object["userData"]);
    read_content(object, index);
    for (const Json& child : object["children"].items()) read(child, index);
  }

  std::size_t add_node(const Json& object, OptionalIndex parent) {
    if (object["matrix"]) {
      const DAffine matrix = read_matrix(object["matrix"]);
      const std::string name = object.name();
      return object.with_place([&] { return model_.add_node(name, matrix, parent); });
    }
    model_.nodes.push_back({object.name(), read_transform(object), parent});
    object.with_place([&] { check_transform(model_.nodes.back().transform); });
    return model_.nodes.size() - 1;
  }

  void read_content(const Json& object, std::size_t index) {
    const std::string_view type = object["type"].text_or("");
    ModelData::Node& node = model_.nodes[index];
    if (const auto* kind = std::ranges::find(mesh_kinds, type, &MeshKind::type);
        kind != mesh_kinds.end()) {
      meshes_.read(object, kind->mode, node);
      if (node.mesh) {
        const Json& geometry = reading_.geometries.find(object["geometry"]);
        annotate(model_, Annotated::mesh, *node.mesh, geometry["userData"], geometry.name());
      }
    } else if (type == "BatchedMesh") {
      meshes_.read_batch(object, node);
    } else if (type == "Sprite" || type == "LightProbe") {
      reading_.warn(object, fmt::format("a {} is left out", type));
    }
    // Most pictures need neither a camera nor a light, so a faulty one does not refuse the file.
    try {
      if (type == "PerspectiveCamera" || type == "OrthographicCamera") add_camera(object, index);
      if (const auto* light = std::ranges::find(light_types, type); light != light_types.end()) {
        model_.lights.push_back(
            {object.name(),
             read_light(object, static_cast<LightType>(light - light_types.begin()), falloff())});
        model_.nodes[index].light = model_.lights.size() - 1;
      }
    } catch (const Error& error) {
      model_.warnings.push_back(fmt::format("{}; it is left out", error.what()));
    }
  }

  /// A file of ours says so where a light has three.js's.
  [[nodiscard]] Falloff falloff() const {
    const Json& generator = reading_.root["metadata"]["generator"];
    return generator.is_text() && generator.text().starts_with("Spinney") ? Falloff::gltf
                                                                          : Falloff::three_js;
  }

  void add_camera(const Json& object, std::size_t index) {
    const Camera camera = read_camera(object);
    if (object["view"]["enabled"].is_true()) {
      reading_.warn(object["view"], "a camera shows the whole of its view, and not a part");
    }
    const auto middle = [&](const char* low, const char* high) {
      return object[low].number_or(-1) / 2 + object[high].number_or(1) / 2;
    };
    if (const DVec3 shift(middle("left", "right"), middle("bottom", "top"), 0); shift != DVec3(0)) {
      model_.nodes.push_back({object.name(), {shift}, index});
      index = model_.nodes.size() - 1;
    }
    model_.nodes[index].camera = model_.cameras.size();
    model_.cameras.push_back({object.name(), camera});
  }

  [[nodiscard]] std::size_t node_of(const Json& uuid) const {
    const auto found = names_.by_uuid.find(uuid.text());
    if (found == names_.by_uuid.end()) {
      uuid.fail("\"{}\" is not among the objects", uuid.text().substr(0, 80));
    }
    return found->second;
  }

  void read_skin(const Json& object, std::size_t node) {
    const Json& skeleton = reading_.skeletons.find(object["skeleton"]);
    const DAffine bind = read_matrix(object["bindMatrix"]);
    const auto [entry, is_new] = skins_.try_emplace(
        {&skeleton, std::bit_cast<std::array<double, 12>>(bind)}, model_.skins.size());
    model_.nodes[node].skin = entry->second;
    if (object["bindMode"].text_or("attached") != "attached") {
      reading_.warn(object["bindMode"],
                    "the bones alone place a skinned mesh, as if it were attached");
    }
    if (!is_new) return;
    const std::span bones = skeleton["bones"].items();
    const std::span inverses = skeleton["boneInverses"].items();
    if (bones.size() != inverses.size()) {
      skeleton.fail("it has {} matrices for {} bones", inverses.size(), bones.size());
    }
    ModelData::Skin& skin = model_.skins.emplace_back();
    for (std::size_t i = 0; i < bones.size(); ++i) {
      skin.joints.push_back(node_of(bones[i]));
      skin.inverse_binds.emplace_back(compose(read_matrix(inverses[i]), bind));
    }
  }

  void read_levels(const Json& object, std::size_t node) {
    std::multimap<double, ModelData::Level> sorted;
    for (const Json& json : object["levels"].items()) {
      const double distance = std::abs(json["distance"].number_or(0));
      ModelData::Level level = {node_of(json.required("object")), meters(distance),
                                std::clamp(json["hysteresis"].number_or(0), 0.0, 1.0)};
      // A sheared object is two nodes.
      if (model_.nodes[level.node].parent != node) {
        level.node = model_.nodes[level.node].parent.value_or(0);
      }
      if (model_.nodes[level.node].parent != node) {
        json.fail("its object is not a child of the LOD");
      }
      sorted.emplace(distance, level);
    }
    for (const auto& [distance, level] : sorted) model_.nodes[node].levels.push_back(level);
    model_.nodes[node].updates_levels = object["autoUpdate"].flag_or(true);
  }

  /// A target that is not in the scene is at the origin. A sky lies toward its light's position.
  void aim(const Json& object, std::size_t node, LightType type) {
    if (type == LightType::hemisphere) {
      const Quat turn = turn_toward(world_[node], {0, 1, 0}, world_[node][3]);
      if (turn == Quat(1, 0, 0, 0)) return;
      ModelData::Node child = {object.name(), {.rotation = turn}, node};
      child.flags = model_.nodes[node].flags;
      std::swap(child.light, model_.nodes[node].light);
      model_.nodes.push_back(std::move(child));
    } else if (type == LightType::directional || type == LightType::spot) {
      const auto found = names_.by_uuid.find(object["target"].text_or(""));
      model_.nodes[node].light_target =
          found != names_.by_uuid.end() ? found->second : model_.nodes.size();
      if (found == names_.by_uuid.end()) model_.nodes.push_back({"target"});
    }
  }

  ReadContext& reading_;
  ModelData& model_;
  MeshReader& meshes_;
  NodeNames names_;
  std::vector<DAffine> world_;
  std::map<std::pair<const Json*, std::array<double, 12>>, std::size_t> skins_;
};

}  // namespace

NodeNames read_objects(const Json& object, ReadContext& reading, MeshReader& meshes) {
  return ObjectReader(reading, meshes).read_all(object);
}

}  // namespace spinney::three
