#include "scene/playback/root_motion.hpp"

#include <algorithm>

#include "assets/keyframes.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"

namespace spinney::playback {
namespace {

DVec3 turned_by(double yaw, const DVec3& vector) {
  return glm::angleAxis(yaw, DVec3(0, 1, 0)) * vector;
}

/// `second` is from where `first` ends.
Travel chained(const Travel& first, const Travel& second) {
  return {first.offset + turned_by(first.yaw, second.offset), first.yaw + second.yaw};
}

Travel undone(const Travel& travel) {
  return {-turned_by(-travel.yaw, travel.offset), -travel.yaw};
}

/// So many times in a row, by repeated squaring.
Travel repeated(Travel travel, double count) {
  if (count < 0) travel = undone(travel);
  Travel whole;
  for (auto left = static_cast<std::uint64_t>(std::min(std::abs(count), 1e15)); left > 0;
       left /= 2) {
    if (left % 2 == 1) whole = chained(whole, travel);
    travel = chained(travel, travel);
  }
  return whole;
}

/// The model's +y as an axis of rotation in another space.
DVec3 up_axis_in(const DAffine& other_from_model) {
  return direction_or_zero(other_from_model[1]) *
         (is_mirrored(glm::dmat3(other_from_model)) ? -1.0 : 1.0);
}

/// The one whose travel the options ask for.
std::size_t find_travelling_node(const Rig& rig, const std::string& name) {
  const std::vector<ModelData::Node>& nodes = rig.data().nodes;
  if (!name.empty() && std::ranges::find(nodes, name, &ModelData::Node::name) == nodes.end()) {
    fail("the model has no node \"{}\"", name);
  }
  // Exporters often key every node, also those above the hips that stay where they are.
  const auto varies = [](const Keyframes& keys) {
    Vec3 first(0);
    sample(keys, keys.times[0], {&first.x, 3});
    return std::ranges::any_of(keys.times, [&](float time) {
      Vec3 later(0);
      sample(keys, time, {&later.x, 3});
      return glm::distance(first, later) > 1e-5f * std::max(glm::length(first), 1.0f);
    });
  };
  std::size_t found = nodes.size();  // Parents come before their children.
  for (const BoundClip& bound : rig.clips()) {
    for (const auto& [node, property, keys] : bound.clip->channels) {
      if (node >= found || property > Property::rotation) continue;
      if (name.empty() ? property == Property::translation && varies(*keys)
                       : nodes[node].name == name) {
        found = node;
      }
    }
  }
  if (found < nodes.size()) return found;
  if (name.empty()) fail("no clip moves a node from its place");
  fail("no clip moves or turns the node \"{}\"", name);
}

}  // namespace

RootMotionSplitter::RootMotionSplitter(const Rig& rig, RootMotionOptions options)
    : options_(std::move(options)),
      node_(find_travelling_node(rig, options_.node)),
      rest_(rig.data().nodes[node_].transform) {
  if (const ModelData::OptionalIndex parent = rig.data().nodes[node_].parent) {
    model_from_parent_ = rig.data().world_matrices()[*parent];
    parent_from_model_ = pseudo_inverse(model_from_parent_);
    axis_ = up_axis_in(parent_from_model_);
  }
}

Transform RootMotionSplitter::sampled(const Rig& rig, const Sequences::Moment& moment) const {
  Transform transform = rest_;
  for (const Binding& binding : rig.clips()[moment.clip].bindings) {
    if (binding.node != node_) continue;
    if (binding.part == Property::rotation) {
      transform.rotation = sample_rotation(*binding.keys, moment.seconds);
    } else if (binding.part == Property::translation) {
      Vec3 translation(0);
      sample(*binding.keys, moment.seconds, {&translation.x, 3});
      transform.translation = translation;
    }
  }
  return transform;
}

Travel RootMotionSplitter::travel_to(const Transform& now, const Transform& start) const {
  const auto place_of = [&](const Transform& transform) {
    return transform_point(model_from_parent_, transform.translation);
  };
  Travel travel;
  if (options_.turns) {
    // The twist of a swing-twist decomposition, which leaning and bending do not disturb.
    const glm::dquat change = glm::dquat(now.rotation) * glm::conjugate(glm::dquat(start.rotation));
    travel.yaw = 2 * std::atan2(glm::dot(DVec3(change.x, change.y, change.z), axis_), change.w);
  }
  travel.offset = place_of(now) - turned_by(travel.yaw, place_of(rest_));
  travel.offset.y = options_.vertical ? place_of(now).y - place_of(start).y : 0;
  return travel;
}

Transform RootMotionSplitter::on_the_spot(const Rig& rig, const Sequences& sequences,
                                          const Track& track) const {
  Transform now = sampled(rig, sequences.moment_at(track.sequence, track.playhead.time()));
  const Travel back =
      undone(travel_to(now, sampled(rig, sequences.moment_at(track.sequence, Duration()))));
  const DVec3 place = chained(back, {transform_point(model_from_parent_, now.translation)}).offset;
  now.translation = transform_point(parent_from_model_, place);
  now.rotation = Quat(glm::angleAxis(back.yaw, axis_)) * now.rotation;
  return now;
}

Travel RootMotionSplitter::travel_of(const Rig& rig, const Sequences& sequences,
                                     const Track& track) const {
  const Playhead& playhead = track.playhead;
  const Stride& stride = playhead.stride();
  const Transform start = sampled(rig, sequences.moment_at(track.sequence, Duration()));
  const auto at = [&](Duration time) {
    return travel_to(sampled(rig, sequences.moment_at(track.sequence, time)), start);
  };
  Travel travel = undone(at(playhead.time_at(stride.from)));
  // Each loop starts where the last one ended. A ping-pong comes back by itself.
  if (stride.wraps != 0 && playhead.mode() == PlayMode::loop) {
    const Travel loop = chained(at(playhead.length()), undone(at(Duration())));
    travel = chained(travel, repeated(loop, stride.wraps));
  }
  travel = chained(travel, at(playhead.time_at(stride.to)));
  travel.yaw = std::remainder(travel.yaw, 2 * pi);
  return travel;
}

RootMotion RootMotionSplitter::apply(Scene& scene, Entity root, const Travel& travel) const {
  const RootMotion motion = {glm::dmat3(scene.world_matrix(root)) * travel.offset,
                             radians(travel.yaw)};
  if (!options_.moves) return motion;
  const Entity mover = options_.carrier ? options_.carrier : root;
  DAffine mover_from_root(1);
  for (Entity node = root; node != mover; node = scene.parent(node)) {
    if (!node) return motion;  // The model has been taken off its carrier.
    mover_from_root = compose(to_matrix(scene.transform(node)), mover_from_root);
  }
  Transform moved = scene.transform(mover);
  const DAffine parent_from_root = compose(to_matrix(moved), mover_from_root);
  const glm::dquat turn = glm::angleAxis(travel.yaw, up_axis_in(parent_from_root));
  moved.translation = transform_point(parent_from_root, travel.offset) +
                      turn * (moved.translation - parent_from_root[3]);
  moved.rotation = glm::normalize(turn * glm::dquat(moved.rotation));
  scene.set_transform(mover, moved);
  return motion;
}

}  // namespace spinney::playback
