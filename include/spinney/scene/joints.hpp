#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spinney/assets/joint.hpp"
#include "spinney/scene/scene.hpp"

// The joints of robots. `root` is a `ModelInstance::root`; for another entity, these throw.

namespace spinney {

struct JointState {
  std::string name;
  JointType type = JointType::revolute;
  Entity link;       ///< The node that it moves.
  double value = 0;  ///< This and the limits are in radians, or in metres for a prismatic joint.
  std::optional<double> lower;
  std::optional<double> upper;
  bool is_mimic = false;  ///< It follows another joint, even past its own limits.
};

/// The movable joints, in the file's order. Empty for a model without any.
[[nodiscard]] std::vector<JointState> joints_of(const Scene& scene, Entity root);

/// Moves these joints, each clamped to its limits, and those that mimic them. The others stay.
/// Throws, and changes nothing, for an unknown name, a value that is not finite or a mimic joint.
void set_joints(Scene& scene, Entity root, std::span<const JointValue> values);

}  // namespace spinney
