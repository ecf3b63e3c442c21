#include "scene/playback/rig.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "assets/animated_properties.hpp"
#include "assets/keyframes.hpp"
#include "core/fail.hpp"
#include "core/stable_sort.hpp"
#include "scene/scene_data.hpp"

namespace spinney::playback {
namespace {

constexpr std::size_t row_of(PointerTarget target) { return static_cast<std::size_t>(target); }

/// Calls `visit` for the meshes on a node that have `count` weights: those that the model put
/// there.
template <class Data, class Visit>
void for_each_weight_list(Data& data, Entity node, std::size_t count, const Visit& visit) {
  if (count == 0) return;
  data.for_each_mesh_on(node.index(), [&](std::uint32_t mesh) {
    auto* weights = data.morph_weights.find(mesh);
    if (weights != nullptr && weights->size() == count) visit(*weights);
  });
}

/// Our index for each of theirs. Where several have one name, they pair off in order.
template <class Named, class NameOf>
std::vector<ModelData::OptionalIndex> match_names(const std::vector<Named>& ours,
                                                  const std::vector<Named>& theirs,
                                                  NameOf name_of) {
  std::multimap<std::string_view, std::size_t> unmatched;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const std::string& name = std::invoke(name_of, ours[i]);
    if (!name.empty()) unmatched.emplace(name, i);
  }
  std::vector<ModelData::OptionalIndex> matches;
  for (const Named& each : theirs) {
    const auto [match, end] = unmatched.equal_range(std::invoke(name_of, each));
    matches.push_back(match != end ? std::optional(match->second) : std::nullopt);
    if (match != end) unmatched.erase(match);
  }
  return matches;
}

/// Of several channels for one thing, the last counts.
void drop_repeats(std::vector<Binding>& bindings) {
  const auto key = [](const Binding& each) {
    return std::tuple(each.place, each.part, each.width);
  };
  std::ranges::reverse(bindings);
  stable_sort_by(bindings, key);
  bindings.erase(std::ranges::unique(bindings, {}, key).begin(), bindings.end());
}

}  // namespace

Rig::Rig(const Model& model, ModelParts parts)
    : model_(model), parts_(std::move(parts)), target_of_node_(parts_.nodes.size()) {
  const auto owner = std::make_shared<Model>(model);
  for (const Clip& clip : model.clips()) bind({owner, &clip});
}

void Rig::add_clips_of(const Model& other) {
  const ModelData& ours = data();
  const bool is_mirrored = ModelData::of(other).is_left_handed != ours.is_left_handed;
  const Model owner = is_mirrored ? with_other_handedness(other) : other;
  const ModelData& theirs = ModelData::of(owner);
  const Matches matches = {
      match_names(ours.nodes, theirs.nodes, &ModelData::Node::name),
      match_names(ours.surfaces, theirs.surfaces,
                  [](const ModelData::Surface& each) -> auto& { return each.material.name; }),
      match_names(ours.lights, theirs.lights, &ModelData::NamedLight::name),
      match_names(ours.cameras, theirs.cameras, &NamedCamera::name)};
  std::vector<std::shared_ptr<const Clip>> clips;
  bool animates_something = false;
  for (const Clip& clip : theirs.clips) {
    clips.push_back(std::make_shared<Clip>(matched(clip, matches)));
    animates_something |= !clips.back()->channels.empty() || !clips.back()->pointers.empty();
  }
  if (!animates_something) {
    fail("none of the {} clips of \"{}\" moves a node whose name is in this model",
         theirs.clips.size(), theirs.name);
  }
  for (const std::shared_ptr<const Clip>& clip : clips) bind(clip);
}

Clip Rig::matched(const Clip& clip, const Matches& matches) const {
  Clip ours{clip.name, clip.length};
  for (const Channel& channel : clip.channels) {
    const ModelData::OptionalIndex node = matches[row_of(PointerTarget::node)][channel.node];
    if (node && (channel.property != Property::morph_weights ||
                 value_width(*channel.keys) == data().nodes[*node].morph_weights.size())) {
      ours.channels.push_back({*node, channel.property, channel.keys});
    }
  }
  for (PointerChannel channel : clip.pointers) {
    const ModelData::OptionalIndex index = matches[row_of(channel.target)][channel.index];
    if (!index || (channel.target == PointerTarget::material && !parts_.materials[*index])) {
      continue;
    }
    channel.index = *index;
    if (width_of(channel, data())) ours.pointers.push_back(std::move(channel));
  }
  return ours;
}

void Rig::bind(std::shared_ptr<const Clip> clip) {
  std::vector<Binding> bindings;
  for (const auto& [node, property, keys] : clip->channels) {
    const std::size_t target = target_of(node);
    if (property == Property::morph_weights) {
      bindings.push_back({keys.get(), {}, targets_[target].first_weight, value_width(*keys), node});
    } else {
      bindings.push_back({keys.get(), property, target, 1, node});
    }
  }
  for (const PointerChannel& channel : clip->pointers) bindings.push_back(binding_of(channel));
  drop_repeats(bindings);
  clips_.push_back({std::move(clip), std::move(bindings)});
}

std::size_t Rig::target_of(std::size_t node) {
  ModelData::OptionalIndex& target = target_of_node_[node];
  if (!target) {
    const ModelData::Node& rest = data().nodes[node];
    target = targets_.size();
    targets_.push_back({node, rest_.numbers.size()});
    rest_.transforms.push_back(rest.transform);
    rest_.numbers.insert(rest_.numbers.end(), rest.morph_weights.begin(), rest.morph_weights.end());
  }
  return *target;
}

template <class Object>
std::size_t Rig::place_of(const Object& object, const PointerChannel& channel) {
  const auto [entry, is_new] =
      places_[row_of(channel.target)][channel.index].emplace(channel.path, rest_.numbers.size());
  if (!is_new) return entry->second;
  if constexpr (std::is_same_v<Object, ModelData::Node>) {
    rest_.numbers.push_back(object.is_visible ? 1 : 0);
  } else {
    const AnimatedProperty<Object>& property = *find_property<Object>(channel.path);
    rest_.numbers.resize(entry->second + property.width);
    property.read(object, &rest_.numbers[entry->second]);
  }
  return entry->second;
}

Binding Rig::binding_of(const PointerChannel& channel) {
  const std::size_t index = channel.index;
  Binding binding = {.keys = channel.keys.get(), .width = value_width(*channel.keys)};
  switch (channel.target) {
    case PointerTarget::node:
      binding.node = index;
      if (const std::optional<std::size_t> weight = morph_target_of(channel.path)) {
        const std::size_t target = target_of(index);
        binding.place = targets_[target].first_weight + *weight;
      } else {
        binding.place = place_of(data().nodes[index], channel);
      }
      break;
    case PointerTarget::material:
      binding.place = place_of(data().surfaces[index].material, channel);
      break;
    case PointerTarget::light: binding.place = place_of(data().lights[index].light, channel); break;
    case PointerTarget::camera:
      binding.place = place_of(data().cameras[index].camera, channel);
      break;
  }
  return binding;
}

std::vector<Entity> Rig::animated_nodes() const {
  const auto is_animated = [&](ModelData::OptionalIndex surface) {
    return surface && places_[row_of(PointerTarget::material)].contains(*surface);
  };
  const auto wears_one = [&](const ModelData::Part& part) {
    return is_animated(part.surface) || std::ranges::any_of(part.group_surfaces, is_animated);
  };
  std::vector<Entity> entities;
  for (std::size_t node = 0; node < parts_.nodes.size(); ++node) {
    const ModelData::OptionalIndex mesh = data().nodes[node].mesh;
    if (target_of_node_[node] || places_[row_of(PointerTarget::node)].contains(node) ||
        (mesh && std::ranges::any_of(data().meshes[*mesh], wears_one))) {
      entities.push_back(parts_.nodes[node]);
    }
  }
  return entities;
}

NodeMask Rig::mask_of(const AnimationMask& mask) const {
  if (mask.include.empty() && mask.exclude.empty()) return {};
  const std::vector<ModelData::Node>& nodes = data().nodes;
  std::map<std::string_view, bool> named;
  for (const std::string& name : mask.include) named[name] = true;
  for (const std::string& name : mask.exclude) named[name] = false;
  for (const auto& [name, is_included] : named) {
    if (std::ranges::find(nodes, name, &ModelData::Node::name) == nodes.end()) {
      fail("the mask names \"{}\", but the model has no such node", name);
    }
  }
  NodeMask made = {.has_the_rest = mask.include.empty()};
  for (const ModelData::Node& node : nodes) {
    const auto own = named.find(node.name);
    const bool inherited = node.parent ? made.nodes[*node.parent] : made.has_the_rest;
    made.nodes.push_back(own != named.end() ? own->second : inherited);
  }
  return made;
}

void Rig::read_nodes(const Scene& scene, Pose& pose) const {
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const Target& target = targets_[i];
    const Entity entity = parts_.nodes[target.node];
    if (!scene.contains(entity)) continue;
    pose.transforms[i] = scene.transform(entity);
    for_each_weight_list(SceneData::of(scene), entity,
                         data().nodes[target.node].morph_weights.size(),
                         [&](const std::vector<float>& weights) {
                           std::ranges::copy(weights, &pose.numbers[target.first_weight]);
                         });
  }
}

void Rig::write(Scene& scene, const Pose& pose) const {
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const Target& target = targets_[i];
    const Entity entity = parts_.nodes[target.node];
    if (!scene.contains(entity)) continue;
    scene.set_transform(entity, pose.transforms[i]);
    for_each_weight_list(
        SceneData::of(scene), entity, data().nodes[target.node].morph_weights.size(),
        [&](std::vector<float>& weights) {
          std::copy_n(&pose.numbers[target.first_weight], weights.size(), weights.begin());
        });
  }
  for (const auto& [node, places] : places_[row_of(PointerTarget::node)]) {
    const Entity entity = parts_.nodes[node];
    const bool is_visible = pose.numbers[places.begin()->second] >= 0.5f;
    if (scene.contains(entity) && scene.is_visible(entity) != is_visible) {
      scene.set_visible(entity, is_visible);
    }
  }
  write_pointers(scene, pose);
}

template <class Object>
void Rig::write_properties(const Places::mapped_type& places, const Pose& pose,
                           Object& object) const {
  for (const auto& [path, place] : places) {
    const AnimatedProperty<Object>& property = *find_property<Object>(path);
    if (property.applies && !property.applies(object)) continue;  // The user has changed its kind.
    const float length = std::min(pose.numbers[place] * length_scale_, 1e30f);
    property.write(object, property.is_length ? &length : &pose.numbers[place]);
  }
}

void Rig::write_pointers(Scene& scene, const Pose& pose) const {
  for (const auto& [index, places] : places_[row_of(PointerTarget::material)]) {
    write_properties(places, pose, *parts_.materials[index]);
  }
  for (const auto& [index, places] : places_[row_of(PointerTarget::light)]) {
    for (const Entity entity : parts_.lights[index]) {
      if (!scene.contains(entity) || scene.light(entity) == nullptr) continue;
      Light light = *scene.light(entity);
      const float before = light.intensity;
      write_properties(places, pose, light);
      if (places.contains("intensity")) {
        const double factor = std::pow(length_scale(), power_of_scale_in_intensity(light));
        light.intensity = static_cast<float>(std::min(light.intensity * factor, 1e30));
      }
      settle(light);
      scene.set_light(entity, light);
      // The light is still in its model's units, so it keeps the model's exposure.
      auto* exposure = SceneData::of(scene).light_exposures.find(entity.index());
      if (exposure != nullptr && exposure->intensity == before) {
        exposure->intensity = light.intensity;
      }
    }
  }
  for (const auto& [index, places] : places_[row_of(PointerTarget::camera)]) {
    for (const Entity entity : parts_.cameras[index]) {
      if (!scene.contains(entity) || scene.camera(entity) == nullptr) continue;
      Camera camera = *scene.camera(entity);
      write_properties(places, pose, camera);
      settle(camera);
      scene.set_camera(entity, camera);
    }
  }
}

}  // namespace spinney::playback
