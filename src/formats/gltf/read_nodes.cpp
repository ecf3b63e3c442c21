#include <algorithm>
#include <set>

#include "core/affine.hpp"
#include "core/srgb.hpp"
#include "formats/common/budget.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

/// The file's nodes as a forest.
struct Hierarchy {
  std::vector<OptionalIndex> parents;
  std::vector<std::vector<std::size_t>> children;

  /// Calls `visit` for the roots and all under them, each parent before its children.
  template <class Visit>
  void walk(const std::vector<std::size_t>& roots, const Visit& visit) const {
    std::vector<std::size_t> stack(roots.rbegin(), roots.rend());
    while (!stack.empty()) {
      const std::size_t node = stack.back();
      stack.pop_back();
      visit(node);
      stack.insert(stack.end(), children[node].rbegin(), children[node].rend());
    }
  }

  [[nodiscard]] std::vector<std::size_t> roots() const {
    std::vector<std::size_t> found;
    for (std::size_t node = 0; node < parents.size(); ++node) {
      if (!parents[node]) found.push_back(node);
    }
    return found;
  }
};

Hierarchy read_hierarchy(const File& file) {
  const std::span nodes = file.root()["nodes"].items();
  Hierarchy hierarchy{std::vector<OptionalIndex>(nodes.size()),
                      std::vector<std::vector<std::size_t>>(nodes.size())};
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const Json& reference : nodes[node]["children"].items()) {
      const std::size_t child = file.index(reference, "nodes");
      OptionalIndex& parent = hierarchy.parents[child];
      if (parent == node) continue;  // Listed twice.
      if (parent) nodes[child].fail("it has two parents, nodes[{}] and nodes[{}]", *parent, node);
      parent = node;
      hierarchy.children[node].push_back(child);
    }
  }

  // With one parent each, whatever no root leads to hangs from a cycle.
  std::vector<bool> reached(nodes.size());
  hierarchy.walk(hierarchy.roots(), [&](std::size_t node) { reached[node] = true; });
  if (const auto lost = std::find(reached.begin(), reached.end(), false); lost != reached.end()) {
    nodes[static_cast<std::size_t>(lost - reached.begin())].fail(
        "its parents form a cycle, in which a node is its own ancestor");
  }
  return hierarchy;
}

/// A scene may list a node twice, or beside one of its ancestors; it is still drawn once.
std::vector<std::size_t> scene_roots(const File& file, const Hierarchy& hierarchy,
                                     OptionalIndex chosen) {
  const std::span scenes = file.root()["scenes"].items();
  if (scenes.empty()) return hierarchy.roots();
  const Json& scene =
      scenes[chosen ? *chosen : file.optional_index(file.root()["scene"], "scenes").value_or(0)];

  std::vector<bool> listed(hierarchy.parents.size());
  for (const Json& node : scene["nodes"].items()) listed[file.index(node, "nodes")] = true;
  std::vector<bool> taken(listed.size());
  hierarchy.walk(hierarchy.roots(), [&](std::size_t node) {
    const OptionalIndex parent = hierarchy.parents[node];
    taken[node] = parent && (listed[*parent] || taken[*parent]);
  });
  std::vector<std::size_t> roots;
  for (const Json& node : scene["nodes"].items()) {
    if (!taken[node.count()]) roots.push_back(node.count());
    taken[node.count()] = true;
  }
  return roots;
}

/// All zeros is how some exporters leave a rotation that was never set.
Quat to_rotation(const Vec4& xyzw) {
  return xyzw == Vec4(0) ? Quat(1, 0, 0, 0) : Quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z);
}

Decomposition read_transform(const Json& node) {
  const Transform given = {node["translation"].vector_or(DVec3(0)),
                           to_rotation(node["rotation"].vector_or(glm::dvec4(0))),
                           node["scale"].vector_or(DVec3(1))};
  glm::dmat4 matrix(1);
  node["matrix"].read_numbers({&matrix[0][0], 16});
  if (std::abs(matrix[0][3]) + std::abs(matrix[1][3]) + std::abs(matrix[2][3]) > 1e-5) {
    node["matrix"].fail("its last row is not 0, 0, 0, 1: the numbers must run column by column");
  }
  // Some exporters write an identity matrix beside the translation, rotation and scale.
  const Decomposition parts =
      matrix == glm::dmat4(1) ? Decomposition{given, {}} : decompose(DAffine(matrix));
  node.with_place([&] {
    check_transform(parts.outer);
    if (parts.inner) check_transform(*parts.inner);
  });
  return parts;
}

std::optional<Instances> read_instances(const File& file, const Json& node, Budget& budget) {
  const Json& attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  OptionalIndex count;
  const auto read = [&]<class Vector>(std::string_view name, Vector fill) -> std::vector<Vector> {
    if (!attributes[name]) return {};
    const Accessor accessor(file, attributes[name], Vector::length(),
                            name.starts_with('_') ? 4 : Vector::length());
    if (count && count != accessor.count()) {
      attributes[name].fail("its count is {}, but another attribute's is {}", accessor.count(),
                            *count);
    }
    if (!count) attributes.with_place([&] { budget.spend_instances(accessor.count()); });
    count = accessor.count();
    return accessor.vectors({}, fill);
  };
  const std::vector<Vec3> translations = read("TRANSLATION", Vec3(0));
  const std::vector<Vec4> rotations = read("ROTATION", Vec4(0));
  const std::vector<Vec3> scales = read("SCALE", Vec3(1));
  const std::vector<Vec3> tints = read("_COLOR_0", Vec3(1));  // As three.js names them.
  if (!count) return std::nullopt;

  std::vector<Affine> matrices(*count);
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    Transform transform;
    if (!translations.empty()) transform.translation = translations[i];
    if (!rotations.empty()) transform.rotation = to_rotation(rotations[i]);
    if (!scales.empty()) transform.scale = scales[i];
    matrices[i] = Affine(to_matrix(transform));
  }
  std::vector<Color> colors(tints.size());
  std::ranges::transform(tints, colors.begin(), to_color);
  return attributes.with_place([&] {
    Instances instances(std::move(matrices));
    if (!colors.empty()) instances.set_colors(0, colors);
    return instances;
  });
}

/// The node's own, else its mesh's, else zeros.
std::vector<float> read_morph_weights(const Json& node, const Json& mesh) {
  const std::span given = (node["weights"] ? node : mesh)["weights"].items();
  std::vector<float> weights(morph_target_count(mesh));
  for (std::size_t i = 0; i < std::min(weights.size(), given.size()); ++i) {
    weights[i] = static_cast<float>(given[i].number_or(0));
    if (!std::isfinite(weights[i])) given[i].fail("the weight is too large");
  }
  return weights;
}

/// Returns the index of the model's node that children hang from.
std::size_t add_bare_node(const Json& json, OptionalIndex parent, ModelData& model) {
  const Decomposition parts = read_transform(json);
  model.nodes.push_back({.name = json.name(), .transform = parts.outer, .parent = parent});
  if (parts.inner) {
    model.nodes.push_back(
        {.name = json.name(), .transform = *parts.inner, .parent = model.nodes.size() - 1});
  }
  return model.nodes.size() - 1;
}

void read_content(const File& file, const Json& json, Budget& budget, ModelData::Node& node) {
  node.is_visible = json.extension("KHR_node_visibility")["visible"].flag_or(true);
  node.mesh = file.optional_index(json["mesh"], "meshes");
  if (node.mesh) {
    node.instances = read_instances(file, json, budget);
    node.skin = file.optional_index(json["skin"], "skins");
    node.morph_weights = read_morph_weights(json, file.follow(json["mesh"], "meshes"));
  }
  node.camera = file.optional_index(json["camera"], "cameras");
  if (const Json& light = json.extension("KHR_lights_punctual")["light"]) {
    node.light = light.index_into(file.root().extension("KHR_lights_punctual")["lights"], "lights");
  }
}

/// Some exporters leave a skeleton out of the scene that its mesh is in. Its joints and their
/// ancestors come along, with nothing on them.
void add_missing_joints(const File& file, const Hierarchy& hierarchy, NodeNumbers& added,
                        ModelData& model) {
  std::set<std::size_t> skins;
  for (const ModelData::Node& node : model.nodes) {
    if (node.skin) skins.insert(*node.skin);
  }
  for (const std::size_t skin : skins) {
    for (const Json& joint : file.root()["skins"].items()[skin]["joints"].items()) {
      std::vector<std::size_t> missing;
      OptionalIndex node = file.index(joint, "nodes");
      for (; node && !added[*node]; node = hierarchy.parents[*node]) missing.push_back(*node);
      for (OptionalIndex parent = node ? added[*node] : std::nullopt; !missing.empty();
           missing.pop_back()) {
        parent = added[missing.back()] =
            add_bare_node(file.root()["nodes"].items()[missing.back()], parent, model);
      }
    }
  }
}

}  // namespace

NodeNumbers read_nodes(const File& file, OptionalIndex scene, ModelData& model) {
  const std::span nodes = file.root()["nodes"].items();
  const Hierarchy hierarchy = read_hierarchy(file);
  Budget budget(file.limits());
  budget.spend_nodes(nodes.size());
  NodeNumbers added(nodes.size());
  hierarchy.walk(scene_roots(file, hierarchy, scene), [&](std::size_t node) {
    const OptionalIndex parent = hierarchy.parents[node];
    added[node] = add_bare_node(nodes[node], parent ? added[*parent] : std::nullopt, model);
    read_content(file, nodes[node], budget, model.nodes.back());
  });
  add_missing_joints(file, hierarchy, added, model);

  const std::span meshes = file.root()["meshes"].items();
  for (std::size_t mesh = 0; nodes.empty() && mesh < meshes.size(); ++mesh) {
    model.nodes.push_back({.name = meshes[mesh].name(),
                           .mesh = mesh,
                           .morph_weights = read_morph_weights(Json(), meshes[mesh])});
  }
  return added;
}

}  // namespace spinney::gltf
