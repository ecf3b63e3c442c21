#pragma once

#include <cstdint>
#include <vector>

#include "spinney/assets/instances.hpp"

namespace spinney {

/// Bounds some instances whatever they draw: a geometry that reaches r from its own origin stays
/// within `stretch` × r of this box.
struct InstanceGroup {
  Vec3 center{0};  ///< The box is around the instances' origins.
  float stretch = 0;
  Vec3 half_size{0};
  float padding = 0;
};

/// What an `Instances` holds: the matrices, and a tree of bounds that lets a renderer skip whole
/// groups without reading them.
struct InstanceBlock {
  static constexpr std::uint32_t fan_out = 8;

  std::vector<Affine> matrices;
  /// Indices of `matrices`, with neighbours together.
  std::vector<std::uint32_t> order;
  /// Group i of level 0 bounds `order[8i]` to `order[8i + 7]`; on a higher level, those groups of
  /// the level below. The last level has one group. There are no levels without instances.
  std::vector<std::vector<InstanceGroup>> levels;
  std::uint64_t version = 0;  ///< As in `CookedGeometry`.

  /// How many groups or instances lie directly under this group.
  [[nodiscard]] std::uint32_t child_count(std::uint32_t level, std::uint32_t group) const {
    const std::size_t below = level == 0 ? order.size() : levels[level - 1].size();
    return glm::min(fan_out, static_cast<std::uint32_t>(below) - group * fan_out);
  }

  [[nodiscard]] std::uint32_t root_level() const {
    return static_cast<std::uint32_t>(levels.size() - 1);
  }
  [[nodiscard]] const InstanceGroup& root() const { return levels.back()[0]; }

  [[nodiscard]] static const InstanceBlock& of(const Instances& instances) {
    return *instances.block_;
  }
};

}  // namespace spinney
