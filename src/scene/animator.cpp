#include "scene/animator.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "assets/keyframes.hpp"
#include "assets/model_data.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// From 0 up to `period`, for negative values too.
double wrapped(double value, double period) {
  const double rest = period > 0 && std::isfinite(value) ? std::fmod(value, period) : 0;
  return rest < 0 ? rest + period : rest;
}

/// Calls `visit` for the meshes on a node that have `count` weights: those that the model put
/// there.
template <class Visit>
void for_each_weight_list(Scene& scene, Entity node, std::size_t count, const Visit& visit) {
  SceneData& data = SceneData::of(scene);
  data.for_each_mesh_on(node.index(), [&](std::uint32_t mesh) {
    std::vector<float>* weights = data.morph_weights.find(mesh);
    if (weights != nullptr && weights->size() == count) visit(*weights);
  });
}

}  // namespace

Animator::Animator(const Model& model, std::vector<Entity> nodes)
    : model_(model), nodes_(std::move(nodes)), target_of_node_(nodes_.size()) {
  std::vector<std::optional<std::size_t>> same(nodes_.size());
  for (std::size_t node = 0; node < same.size(); ++node) same[node] = node;
  for (const Clip& clip : model.clips()) bind(model, clip, same);
}

std::size_t Animator::add_clips_of(const Model& other) {
  // Where several nodes have one name, they pair off in order.
  std::multimap<std::string_view, std::size_t> unmatched;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const std::string& name = ModelData::of(model_).nodes[node].name;
    if (!name.empty()) unmatched.emplace(name, node);
  }
  std::vector<std::optional<std::size_t>> node_of;
  for (const ModelData::Node& node : ModelData::of(other).nodes) {
    const auto [match, end] = unmatched.equal_range(node.name);
    node_of.push_back(match != end ? std::optional(match->second) : std::nullopt);
    if (match != end) unmatched.erase(match);
  }
  const auto moves_something = [&](const Clip& clip) {
    return std::ranges::any_of(
        clip.channels, [&](const Channel& channel) { return node_of[channel.node].has_value(); });
  };
  if (std::ranges::none_of(other.clips(), moves_something)) {
    fail("none of the {} clips of \"{}\" moves a node whose name is in this model",
         other.clips().size(), ModelData::of(other).name);
  }
  const std::size_t first = sequences.names().size();
  const bool is_mirrored =
      ModelData::of(other).is_left_handed != ModelData::of(model_).is_left_handed;
  const Model owner = is_mirrored ? with_other_handedness(other) : other;
  for (const Clip& clip : owner.clips()) bind(owner, clip, node_of);
  return first;
}

void Animator::bind(const Model& owner, const Clip& clip,
                    std::span<const std::optional<std::size_t>> node_of) {
  BoundClip bound{owner, &clip};
  for (const Channel& channel : clip.channels) {
    std::optional<std::uint32_t>& bound_target = bound.targets.emplace_back();
    const std::optional<std::size_t> node = node_of[channel.node];
    if (!node) continue;
    const ModelData::Node& rest = ModelData::of(model_).nodes[*node];
    if (channel.property == Property::morph_weights &&
        value_width(*channel.keys) != rest.morph_weights.size()) {
      continue;
    }
    std::optional<std::uint32_t>& target = target_of_node_[*node];
    if (!target) {
      target = static_cast<std::uint32_t>(targets_.size());
      targets_.push_back(
          {.node = *node, .before_transition = {rest.transform, rest.morph_weights}});
    }
    bound_target = target;
  }
  clips_.push_back(std::move(bound));
  sequences.add_clip(clip.name, clip.length);
}

std::vector<Clip> Animator::clips(FunctionRef<std::optional<std::size_t>(Entity)> number_of) const {
  std::vector<Clip> all;
  for (const BoundClip& bound : clips_) {
    Clip& clip = all.emplace_back(Clip{bound.clip->name, bound.clip->length});
    for (std::size_t i = 0; i < bound.targets.size(); ++i) {
      const std::optional<std::uint32_t> target = bound.targets[i];
      const auto node = target ? number_of(nodes_[targets_[*target].node]) : std::nullopt;
      const Channel& channel = bound.clip->channels[i];
      if (node) clip.channels.push_back({*node, channel.property, channel.keys});
    }
  }
  return all;
}

void Animator::play(Scene& scene, PlayMode mode, double speed, std::size_t sequence,
                    Duration transition) {
  for (Target& target : targets_) {
    const Entity entity = nodes_[target.node];
    if (!scene.contains(entity)) continue;
    NodePose& pose = target.before_transition;
    pose.transform = scene.transform(entity);
    for_each_weight_list(scene, entity, pose.weights.size(),
                         [&](const std::vector<float>& weights) { pose.weights = weights; });
  }
  sequence_ = sequence;
  mode_ = mode;
  speed_ = speed;
  time_ = speed < 0 ? sequences.length(sequence) : Duration();
  transition_ = transition_left_ = transition;
  apply(scene);
}

void Animator::seek(Scene& scene, std::size_t sequence, Duration time) {
  sequence_ = sequence;
  time_ = std::clamp(time, Duration(), sequences.length(sequence));
  transition_left_ = {};
  apply(scene);
}

void Animator::advance(Scene& scene, Duration elapsed) {
  if (!mode_ || elapsed == Duration()) return;
  transition_left_ = std::max(transition_left_ - elapsed, Duration());
  const double length = sequences.length(sequence_).in_seconds();
  double time = (time_ + elapsed * speed_).in_seconds();
  if (mode_ == PlayMode::loop) {
    time = wrapped(time, length);
  } else if (mode_ == PlayMode::ping_pong) {
    time = wrapped(time, 2 * length);
    if (time > length) speed_ = -speed_;
    time = std::min(time, 2 * length - time);
  } else {
    time = std::clamp(time, 0.0, length);
    if (time == (speed_ < 0 ? 0 : length) && transition_left_ == Duration()) stop();
  }
  time_ = seconds(time);
  apply(scene);
}

void Animator::sample_pose() {
  for (Target& target : targets_) {
    const ModelData::Node& rest = ModelData::of(model_).nodes[target.node];
    target.pose.transform = rest.transform;
    target.pose.weights = rest.morph_weights;
  }
  const auto [number, time] = sequences.moment_at(sequence_, time_);
  const BoundClip& bound = clips_[number];
  for (std::size_t i = 0; i < bound.targets.size(); ++i) {
    const std::optional<std::uint32_t> target = bound.targets[i];
    if (!target) continue;
    NodePose& pose = targets_[*target].pose;
    const Keyframes& keys = *bound.clip->channels[i].keys;
    Vec3 translation(0);
    switch (bound.clip->channels[i].property) {
      case Property::translation:
        sample(keys, time, {&translation.x, 3});
        pose.transform.translation = translation;
        break;
      case Property::rotation: pose.transform.rotation = sample_rotation(keys, time); break;
      case Property::scale: sample(keys, time, {&pose.transform.scale.x, 3}); break;
      case Property::morph_weights: sample(keys, time, pose.weights); break;
    }
  }
}

void Animator::apply(Scene& scene) {
  if (clips_.empty()) return;
  sample_pose();
  const float share =
      transition_left_ > Duration()
          ? static_cast<float>(1 - transition_left_.in_seconds() / transition_.in_seconds())
          : 1;
  for (auto& [node, pose, before] : targets_) {
    if (!scene.contains(nodes_[node])) continue;
    if (share < 1) {
      pose.transform = {
          glm::mix(before.transform.translation, pose.transform.translation, double{share}),
          blend_rotations(before.transform.rotation, pose.transform.rotation, share),
          glm::mix(before.transform.scale, pose.transform.scale, share)};
      for (std::size_t i = 0; i < pose.weights.size(); ++i) {
        pose.weights[i] = std::lerp(before.weights[i], pose.weights[i], share);
      }
    }
    scene.set_transform(nodes_[node], pose.transform);
    const std::vector<float>& posed = pose.weights;
    for_each_weight_list(scene, nodes_[node], posed.size(),
                         [&](std::vector<float>& weights) { weights = posed; });
  }
}

AnimationState Animator::state() const {
  return {sequence_, time_, sequences.length(sequence_), mode_.has_value()};
}

std::vector<Entity> Animator::animated_nodes() const {
  std::vector<Entity> entities(targets_.size());
  std::ranges::transform(targets_, entities.begin(),
                         [&](const Target& target) { return nodes_[target.node]; });
  return entities;
}

void advance_animations(Scene& scene, Duration elapsed) {
  SceneData& data = SceneData::of(scene);
  std::erase_if(data.playing, [&](Entity entity) {
    if (!scene.contains(entity)) return true;
    Animator& animator = *data.animators.find(entity.index());
    animator.advance(scene, elapsed);
    animator.is_listed = animator.state().is_playing;
    return !animator.is_listed;
  });
}

}  // namespace spinney
