#include "assets/plain_model.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "assets/animated_properties.hpp"
#include "core/affine.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

constexpr Color white = {1, 1, 1};

std::size_t add_tinted_mesh(ModelData& model, std::size_t mesh, const Color& tint) {
  const auto tint_surface = [&](OptionalIndex& surface) {
    ModelData::Surface copy =
        surface ? model.surfaces[*surface] : ModelData::Surface{model.default_material};
    copy.material.base_color = to_color(to_vector(copy.material.base_color) * to_vector(tint));
    surface = model.surfaces.size();
    model.surfaces.push_back(std::move(copy));
  };
  std::vector<ModelData::Part> parts = model.meshes[mesh];
  for (ModelData::Part& part : parts) {
    if (part.group_surfaces.empty()) tint_surface(part.surface);
    std::ranges::for_each(part.group_surfaces, tint_surface);
  }
  model.annotations.set(Annotated::mesh, model.meshes.size(),
                        model.annotations.of(Annotated::mesh, mesh));
  model.meshes.push_back(std::move(parts));
  return model.meshes.size() - 1;
}

void remove_what_is_hidden(ModelData& model, std::set<std::string>& losses) {
  std::vector<bool> is_level(model.nodes.size());
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    ModelData::Node& node = model.nodes[i];
    if (node.levels.size() > 1) losses.insert("levels of detail, so only the finest are kept");
    for (const ModelData::Level& level : node.levels) {
      model.nodes[level.node].is_visible = &level == node.levels.data();
      is_level[level.node] = true;
    }
    node.levels.clear();
    if (node.parent && !model.nodes[*node.parent].is_visible) {
      node.is_visible = false;
      is_level[i] = is_level[*node.parent];
    }
    if (node.is_visible && (node.flags.layers & 1) != 0) continue;
    if ((node.mesh || node.batch || node.light) && !is_level[i]) {
      losses.insert(node.is_visible ? "layers, so what is not on the first is left out"
                                    : "hidden nodes, so what is on them is left out");
    }
    node.mesh = node.batch = node.light = node.skin = std::nullopt;
    node.instances.reset();
  }
  for (ModelData::Node& node : model.nodes) {
    node.is_visible = true;
    node.flags.layers = 1;
  }
}

/// For a child of `world`. The roll is `look_at`'s too, since shadow maps turn with it.
Quat turn_to_look_at(const DAffine& world, const DVec3& target) {
  const Quat no_turn = Transform().rotation;
  if (!std::isnormal(glm::distance(target, world[3]))) return no_turn;
  const glm::dmat3 wanted =
      glm::inverse(glm::dmat3(world)) * glm::dmat3(to_matrix(look_at(world[3], target)));
  return is_finite(DAffine(wanted)) ? without_scale(DAffine(wanted)).rotation : no_turn;
}

/// For each node, whether a clip moves it or a node above it.
std::vector<bool> find_moving(const ModelData& model) {
  std::vector<bool> moves(model.nodes.size());
  for (const Clip& clip : model.clips) {
    for (const Channel& channel : clip.channels) {
      if (channel.property != Property::morph_weights) moves[channel.node] = true;
    }
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (const OptionalIndex parent = model.nodes[i].parent) moves[i] = moves[i] || moves[*parent];
  }
  return moves;
}

/// A light with a target moves to a child that is turned toward it.
void aim_lights(ModelData& model, std::set<std::string>& losses) {
  const std::vector<DAffine> world = model.world_matrices();
  const std::vector<bool> moves = find_moving(model);
  for (std::size_t i = 0; i < world.size(); ++i) {
    ModelData::Node& node = model.nodes[i];
    const OptionalIndex target = std::exchange(node.light_target, std::nullopt);
    if (!node.light || !target) continue;
    if (moves[i] || moves[*target]) {
      losses.insert("targets of lights, so a light does not follow its target in a clip");
    }
    const Quat turn = turn_to_look_at(world[i], world[*target][3]);
    ModelData::Node child = {.name = node.name, .transform = {.rotation = turn}, .parent = i};
    std::swap(child.light, node.light);
    model.nodes.push_back(std::move(child));
  }
}

}  // namespace

void hand_on_weight_channels(ModelData& model, std::size_t node,
                             std::span<const std::size_t> heirs) {
  for (Clip& clip : model.clips) {
    std::vector<Channel> channels;
    for (const Channel& channel : clip.channels) {
      if (channel.node != node || channel.property != Property::morph_weights) {
        channels.push_back(channel);
        continue;
      }
      for (const std::size_t heir : heirs) {
        channels.push_back({heir, channel.property, channel.keys});
      }
    }
    clip.channels = std::move(channels);
    for (const PointerChannel& channel : std::exchange(clip.pointers, {})) {
      const bool is_handed_on = channel.target == PointerTarget::node && channel.index == node &&
                                morph_target_of(channel.path);
      for (const std::size_t index : is_handed_on ? heirs : std::span(&channel.index, 1)) {
        clip.pointers.push_back({channel.target, index, channel.path, channel.keys});
      }
    }
  }
}

void split_batch(ModelData& model, std::size_t node) {
  const OptionalIndex index = std::exchange(model.nodes[node].batch, std::nullopt);
  if (!index) return;
  const ModelData::Batch& batch = model.batches[*index];
  std::map<std::size_t, std::pair<std::vector<Affine>, std::vector<Color>>> by_geometry;
  for (const ModelData::Batch::Slot& slot : batch.slots) {
    if (!slot.geometry || !slot.is_visible) continue;
    by_geometry[*slot.geometry].first.push_back(slot.matrix);
    by_geometry[*slot.geometry].second.push_back(slot.color);
  }
  for (auto& [geometry, copies] : by_geometry) {
    auto& [matrices, colors] = copies;
    Instances instances(std::move(matrices));
    if (std::ranges::count(colors, white) != std::ssize(colors)) instances.set_colors(0, colors);
    model.nodes.push_back(
        {.name = model.nodes[node].name,
         .parent = node,
         .mesh = model.meshes.size(),
         .instances = std::move(instances),
         .morph_weights = std::vector<float>(model.geometries[geometry].morph_target_count()),
         .flags = model.nodes[node].flags});
    model.meshes.push_back({{geometry, batch.surface}});
  }
}

void split_instances(ModelData& model, std::size_t node) {
  const ModelData::Node whole = model.nodes[node];
  if (!whole.instances || !whole.mesh) return;
  model.nodes[node].instances.reset();
  model.nodes[node].mesh.reset();
  model.nodes[node].morph_weights.clear();
  const Instances& instances = *whole.instances;
  const bool have_weights = !instances.morph_weights().empty();
  std::map<std::array<float, 3>, std::size_t> tinted = {{{1, 1, 1}, *whole.mesh}};
  std::vector<std::size_t> heirs;
  for (std::size_t i = 0; i < instances.count(); ++i) {
    const Color tint = instances.color(i);
    const auto [mesh, is_new] = tinted.emplace(std::array{tint.red, tint.green, tint.blue}, 0);
    if (is_new) mesh->second = add_tinted_mesh(model, *whole.mesh, tint);
    const std::size_t index = model.add_node(whole.name, DAffine(instances.matrix(i)), node);
    const std::span<const float> weights =
        have_weights ? instances.morph_weights(i) : whole.morph_weights;
    ModelData::Node& child = model.nodes[index];
    child.mesh = mesh->second;
    child.flags = whole.flags;
    child.morph_weights.assign(weights.begin(), weights.end());
    if (!have_weights) heirs.push_back(index);
  }
  if (!whole.morph_weights.empty()) hand_on_weight_channels(model, node, heirs);
}

std::vector<std::string> make_plain(ModelData& model) {
  std::set<std::string> losses;
  remove_what_is_hidden(model, losses);
  aim_lights(model, losses);
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    if (model.nodes[node].batch) {
      losses.insert("batched meshes, so only their visible instances are kept");
    }
    split_batch(model, node);
  }
  model.batches.clear();
  return {losses.begin(), losses.end()};
}

}  // namespace spinney
