#pragma once

#include "scene/playback/root_motion.hpp"

namespace spinney::playback {

/// Makes one pose of many tracks. It keeps its buffers, so a steady frame allocates nothing.
class Blender {
 public:
  /// `tracks` are in order of layer. `splitter` may be null.
  Pose& blend(const Rig& rig, const Sequences& sequences, std::span<const Track> tracks,
              const RootMotionSplitter* splitter);

  /// Of the last `blend`.
  [[nodiscard]] const Pose& pose() const { return pose_; }

 private:
  [[nodiscard]] std::span<double> weights_of(const Binding& binding);
  void add(const Binding& binding, double seconds, double weight, const Transform* given);

  Pose pose_;
  /// For each part of each transform, and then each number, the weight of what is in the pose.
  std::vector<double> weights_;
  std::vector<float> value_;
};

/// Takes `pose` this share of the way to `other`.
void mix_in(Pose& pose, const Pose& other, double share);

/// The travel of the tracks' last moves, blended as the pose of the splitter's node is.
[[nodiscard]] Travel blend_travel(const Rig& rig, const Sequences& sequences,
                                  std::span<const Track> tracks,
                                  const RootMotionSplitter& splitter);

}  // namespace spinney::playback
