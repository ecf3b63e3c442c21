#pragma once

#include <optional>
#include <string>

#include "spinney/assets/joint.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A movable joint of a model. Values are in radians, or in metres for a prismatic one.
struct RobotJoint {
  struct Mimic {
    std::size_t leader = 0;  ///< A joint that mimics none: a chain is folded when it is read.
    double multiplier = 1;
    double offset = 0;

    [[nodiscard]] double follow(double lead) const { return multiplier * lead + offset; }
  };

  std::string name{};
  JointType type = JointType::revolute;
  std::size_t node = 0;
  Transform origin{};   ///< That of its node at a value of 0. It has no scale.
  DVec3 axis{1, 0, 0};  ///< A unit vector in its node's space.
  std::optional<double> lower{};
  std::optional<double> upper{};
  std::optional<Mimic> mimic{};
  double value = 0;  ///< The one that its node has in the model.

  [[nodiscard]] double clamped(double wanted) const;
  [[nodiscard]] Transform transform_at(double position) const;
};

}  // namespace spinney
