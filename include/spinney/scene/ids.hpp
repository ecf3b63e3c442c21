#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "spinney/scene/scene.hpp"

// The numbers that stand for nodes, instances and plants in a picture of ids.

namespace spinney {

enum class IdsOf : std::uint8_t {
  parts,  ///< Each node with meshes shows its own id, and each instance and plant has one.
  /// Each shows the id of `Scene::object_of` its node. Instances and plants keep their own if
  /// their node is itself an object.
  objects,
};

/// Consecutive ids that belong to one node: one for all of its plain meshes, or one for each
/// instance of an instanced mesh or a batch. A field has one for each stored plant, and a last for
/// its ground and meadows.
struct IdRange {
  std::uint32_t first_id = 0;
  std::uint32_t count = 0;
  Entity node{};
  bool is_instanced = false;  ///< If so, an id less `first_id` is the instance's index.
  /// A set that has grown since it was first drawn has a further range for the new instances. That
  /// holds only the indices from this one up to `count`.
  std::uint32_t first_instance = 0;
};

/// What each id stands for, in the order of the ids. It gives ids to all that has none yet.
[[nodiscard]] std::vector<IdRange> id_ranges(Scene& scene, IdsOf ids_of = IdsOf::parts);

/// Null for 0, or an id that nothing has.
[[nodiscard]] const IdRange* range_of(std::span<const IdRange> ranges, std::uint32_t id);

}  // namespace spinney
