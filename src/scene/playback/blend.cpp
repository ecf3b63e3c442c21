// A layer is a running mean: what is under it starts with the weight that its tracks leave of 1,
// and each track then takes its share of the weight so far.

#include "scene/playback/blend.hpp"

#include <algorithm>
#include <cmath>

#include "assets/keyframes.hpp"

namespace spinney::playback {
namespace {

template <class Visit>
void for_each_layer(std::span<const Track> tracks, const Visit& visit) {
  while (!tracks.empty()) {
    const auto count =
        static_cast<std::size_t>(std::ranges::count(tracks, tracks[0].layer, &Track::layer));
    visit(tracks.first(count));
    tracks = tracks.subspan(count);
  }
}

/// Adds `weight` to `so_far`, and returns its share of that.
double take_share(double weight, double& so_far) {
  so_far += weight;
  return weight / so_far;
}

void mix_part(Transform& transform, const Transform& other, Property part, double share) {
  if (part == Property::translation) {
    transform.translation = glm::mix(transform.translation, other.translation, share);
  } else if (part == Property::scale) {
    transform.scale = glm::mix(DVec3(transform.scale), DVec3(other.scale), share);
  } else {
    transform.rotation =
        share == 1 ? other.rotation
                   : blend_rotations(transform.rotation, other.rotation, static_cast<float>(share));
  }
}

Transform sampled_part(const Keyframes& keys, double seconds, Property part) {
  if (part == Property::rotation) return {.rotation = sample_rotation(keys, seconds)};
  Vec3 value(0);
  sample(keys, seconds, {&value.x, 3});
  return {.translation = value, .scale = value};
}

}  // namespace

std::span<double> Blender::weights_of(const Binding& binding) {
  const std::size_t first = binding.part
                                ? 3 * binding.place + static_cast<std::size_t>(*binding.part)
                                : 3 * pose_.transforms.size() + binding.place;
  return std::span(weights_).subspan(first, binding.width);
}

void Blender::add(const Binding& binding, double seconds, double weight, const Transform* given) {
  const std::span<double> so_far = weights_of(binding);
  if (const std::optional<Property> part = binding.part) {
    mix_part(pose_.transforms[binding.place],
             given != nullptr ? *given : sampled_part(*binding.keys, seconds, *part), *part,
             take_share(weight, so_far[0]));
    return;
  }
  value_.resize(binding.width);
  sample(*binding.keys, seconds, value_);
  for (std::size_t i = 0; i < binding.width; ++i) {
    float& number = pose_.numbers[binding.place + i];
    number = std::lerp(number, value_[i], static_cast<float>(take_share(weight, so_far[i])));
  }
}

Pose& Blender::blend(const Rig& rig, const Sequences& sequences, std::span<const Track> tracks,
                     const RootMotionSplitter* splitter) {
  const auto for_each_binding = [&](std::span<const Track> layer, const auto& visit) {
    for (const Track& track : layer) {
      if (track.weight.value() == 0) continue;
      const Sequences::Moment moment = sequences.moment_at(track.sequence, track.playhead.time());
      for (const Binding& binding : rig.clips()[moment.clip].bindings) {
        if (track.mask.holds(binding.node)) visit(track, binding, moment.seconds);
      }
    }
  };
  pose_ = rig.rest();
  for_each_layer(tracks, [&](std::span<const Track> layer) {
    weights_.assign(3 * pose_.transforms.size() + pose_.numbers.size(), 1);
    for_each_binding(layer, [&](const Track& track, const Binding& binding, double) {
      for (double& left : weights_of(binding)) left = std::max(left - track.weight.value(), 0.0);
    });
    for_each_binding(layer, [&](const Track& track, const Binding& binding, double seconds) {
      if (splitter != nullptr && binding.node == splitter->node() && binding.part &&
          binding.part != Property::scale) {
        const Transform spot = splitter->on_the_spot(rig, sequences, track);
        add(binding, seconds, track.weight.value(), &spot);
      } else {
        add(binding, seconds, track.weight.value(), nullptr);
      }
    });
  });
  return pose_;
}

void mix_in(Pose& pose, const Pose& other, double share) {
  for (std::size_t i = 0; i < other.transforms.size(); ++i) {
    for (const Property part : {Property::translation, Property::rotation, Property::scale}) {
      mix_part(pose.transforms[i], other.transforms[i], part, share);
    }
  }
  for (std::size_t i = 0; i < other.numbers.size(); ++i) {
    pose.numbers[i] = std::lerp(pose.numbers[i], other.numbers[i], static_cast<float>(share));
  }
}

Travel blend_travel(const Rig& rig, const Sequences& sequences, std::span<const Track> tracks,
                    const RootMotionSplitter& splitter) {
  const auto weight_of = [&](const Track& track, Property part) {
    const std::size_t clip = sequences.moment_at(track.sequence, track.playhead.time()).clip;
    const auto is_wanted = [&](const Binding& binding) {
      return binding.node == splitter.node() && binding.part == part;
    };
    const bool counts = track.mask.holds(splitter.node()) &&
                        std::ranges::any_of(rig.clips()[clip].bindings, is_wanted);
    return counts ? track.weight.mean() : 0;
  };
  Travel travel;
  for_each_layer(tracks, [&](std::span<const Track> layer) {
    double moves_so_far = 1;
    double turns_so_far = 1;
    for (const Track& track : layer) {
      // A turn about a node that is off the model's origin moves that origin too.
      const double turns = weight_of(track, Property::rotation);
      const double moves = std::max(weight_of(track, Property::translation), turns);
      moves_so_far = std::max(moves_so_far - moves, 0.0);
      turns_so_far = std::max(turns_so_far - turns, 0.0);
    }
    for (const Track& track : layer) {
      const double turns = weight_of(track, Property::rotation);
      const double moves = std::max(weight_of(track, Property::translation), turns);
      if (moves == 0) continue;
      const Travel own = splitter.travel_of(rig, sequences, track);
      travel.offset = glm::mix(travel.offset, own.offset, take_share(moves, moves_so_far));
      if (turns > 0) travel.yaw = std::lerp(travel.yaw, own.yaw, take_share(turns, turns_so_far));
    }
  });
  return travel;
}

}  // namespace spinney::playback
