#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace spinney {

/// How a joint of a robot moves: about its axis between limits, about it without any, or along it.
enum class JointType : std::uint8_t { revolute, continuous, prismatic };

/// As URDF spells it.
[[nodiscard]] std::string_view name_of(JointType type);

struct JointValue {
  std::string name;
  double value = 0;  ///< In radians, or in metres for a prismatic joint.
};

}  // namespace spinney
