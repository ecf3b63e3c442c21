// Assimp spreads an FBX node's transform over helper nodes above it, one for each of its parts.

#include <algorithm>
#include <set>
#include <utility>

#include "core/affine.hpp"
#include "formats/assimp/reader.hpp"

namespace spinney::assimp {
namespace {

using Nodes = std::vector<ModelData::Node>;

/// Nearest first.
std::vector<std::size_t> helpers_of(std::size_t index, const Nodes& nodes) {
  const std::string prefix = nodes[index].name + std::string(fbx_helper_mark);
  std::vector<std::size_t> helpers;
  for (ModelData::OptionalIndex above = nodes[index].parent;
       above && nodes[*above].name.starts_with(prefix); above = nodes[*above].parent) {
    helpers.push_back(*above);
  }
  return helpers;
}

void fold_helpers_into(std::size_t index, Nodes& nodes) {
  for (const std::size_t above : helpers_of(index, nodes)) {
    const DAffine helper = to_matrix(std::exchange(nodes[above].transform, {}));
    if (helper == DAffine(1)) continue;
    nodes[index].transform = decompose(compose(helper, to_matrix(nodes[index].transform))).outer;
  }
}

float reciprocal(float scale) { return std::abs(scale) > 1e-9f ? 1 / scale : 1; }

/// A reciprocal does not run straight between keys, so it takes more of them.
Keyframes reciprocal_of(const Keyframes& keys) {
  constexpr int steps = 8;
  Keyframes result;
  for (std::size_t key = 0; key < keys.times.size(); ++key) {
    const std::size_t next = std::min(key + 1, keys.times.size() - 1);
    for (int step = 0; step < (next > key ? steps : 1); ++step) {
      const float share = static_cast<float>(step) / steps;
      result.times.push_back(std::lerp(keys.times[key], keys.times[next], share));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        result.values.push_back(reciprocal(
            std::lerp(keys.values[3 * key + axis], keys.values[3 * next + axis], share)));
      }
    }
  }
  return result;
}

/// The joint's nearest helper takes over its translation, and then undoes its parent's scale.
void compensate(std::size_t joint, std::size_t helper, std::size_t parent, ModelData& model) {
  const auto scales_parent = [&](const Channel& channel) {
    const auto is_not_one = [](float value) { return std::abs(value - 1) > 1e-5f; };
    return channel.node == parent && channel.property == Property::scale &&
           std::ranges::any_of(channel.keys->values, is_not_one);
  };
  const auto has_such_channel = [&](const Clip& clip) {
    return std::ranges::any_of(clip.channels, scales_parent);
  };
  const Vec3 scale = model.nodes[parent].transform.scale;
  if (glm::length(scale - 1.0f) < 1e-5f && std::ranges::none_of(model.clips, has_such_channel)) {
    return;
  }
  model.nodes[helper].transform = {
      .translation = std::exchange(model.nodes[joint].transform.translation, DVec3(0)),
      .scale = {reciprocal(scale.x), reciprocal(scale.y), reciprocal(scale.z)}};
  for (Clip& clip : model.clips) {
    std::shared_ptr<const Keyframes> undoing;
    for (Channel& channel : clip.channels) {
      if (channel.node == joint && channel.property == Property::translation) channel.node = helper;
      if (channel.node == parent && channel.property == Property::scale) {
        undoing = std::make_shared<Keyframes>(reciprocal_of(*channel.keys));
      }
    }
    if (undoing) clip.channels.push_back({helper, Property::scale, undoing});
  }
}

}  // namespace

void repair_fbx_joints(const NodeNames& names, ModelData& model) {
  std::set<std::size_t> animated;
  for (const Clip& clip : model.clips) {
    for (const Channel& channel : clip.channels) {
      if (channel.property != Property::morph_weights) animated.insert(channel.node);
    }
  }
  // A node's own keys hold all of its transform, which its helpers would apply again.
  for (const std::size_t node : animated) fold_helpers_into(node, model.nodes);

  const auto has_animated_helper = [&](std::size_t node) {
    return std::ranges::any_of(helpers_of(node, model.nodes),
                               [&](std::size_t helper) { return animated.contains(helper); });
  };
  std::vector<std::array<std::size_t, 3>> triples;
  for (const std::size_t joint : names.without_parents_scale) {
    const std::vector<std::size_t> helpers = helpers_of(joint, model.nodes);
    if (helpers.empty()) continue;
    const std::size_t parent = model.nodes[helpers.back()].parent.value_or(0);
    if (has_animated_helper(joint) || has_animated_helper(parent)) continue;
    fold_helpers_into(joint, model.nodes);
    fold_helpers_into(parent, model.nodes);
    triples.push_back({joint, helpers.front(), parent});
  }
  for (const auto& [joint, helper, parent] : triples) compensate(joint, helper, parent, model);
}

}  // namespace spinney::assimp
