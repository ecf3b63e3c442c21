#pragma once

#include "scene/playback/sequences.hpp"
#include "scene/playback/track.hpp"

namespace spinney::playback {

/// A turn about +y and then a move, in the model's space.
struct Travel {
  DVec3 offset{0};
  double yaw = 0;  ///< In radians.
};

/// Splits the motion of one node into the model's travel and what is left, which is on the spot.
///
/// On the spot, the node is over its place in the rest pose, so that all clips agree, and faces as
/// at the start of its sequence, since a stance may be turned on purpose.
class RootMotionSplitter {
 public:
  /// Throws if there is no such node, or no clip moves it.
  RootMotionSplitter(const Rig& rig, RootMotionOptions options);

  [[nodiscard]] std::size_t node() const { return node_; }

  /// The node's transform without its travel.
  [[nodiscard]] Transform on_the_spot(const Rig& rig, const Sequences& sequences,
                                      const Track& track) const;
  /// Over the last move of the track's playhead, from where the model stood before it.
  [[nodiscard]] Travel travel_of(const Rig& rig, const Sequences& sequences,
                                 const Track& track) const;

  /// Moves the model, if it is to. Returns the travel in the world.
  RootMotion apply(Scene& scene, Entity root, const Travel& travel) const;

 private:
  [[nodiscard]] Transform sampled(const Rig& rig, const Sequences::Moment& moment) const;
  /// What takes the node from its spot to `now`, in a sequence that begins with `start`.
  [[nodiscard]] Travel travel_to(const Transform& now, const Transform& start) const;

  RootMotionOptions options_;
  std::size_t node_ = 0;
  Transform rest_;
  DAffine model_from_parent_{1};
  DAffine parent_from_model_{1};
  /// The model's +y in the parent's space. A mirror reverses it, as it does the sense of a turn.
  DVec3 axis_{0, 1, 0};
};

}  // namespace spinney::playback
