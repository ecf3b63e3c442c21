#include "assets/robot_joint.hpp"

#include <algorithm>
#include <array>

namespace spinney {

std::string_view name_of(JointType type) {
  constexpr auto names = std::to_array<std::string_view>({"revolute", "continuous", "prismatic"});
  return names.at(static_cast<std::size_t>(type));
}

double RobotJoint::clamped(double wanted) const {
  const double above = std::max(wanted, lower.value_or(wanted));
  return std::min(above, upper.value_or(above));
}

Transform RobotJoint::transform_at(double position) const {
  const glm::dquat turn = glm::normalize(glm::dquat(origin.rotation));
  if (type == JointType::prismatic) {
    return {origin.translation + turn * (axis * position), origin.rotation};
  }
  return {origin.translation, Quat(turn * glm::angleAxis(position, axis))};
}

}  // namespace spinney
