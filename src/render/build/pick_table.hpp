#pragma once

#include <cstdint>
#include <vector>

#include "spinney/scene/scene.hpp"

namespace spinney {

/// Numbers what is drawn, from 1, in the order of the scene's meshes, so the numbers are the same
/// in every view. The meshes of one node are one object, and so are parts that share one instance.
class PickTable {
 public:
  struct Entry {
    Entity node;
    /// What tells one set of instances from another. With one, there is an id for each instance.
    const void* instances = nullptr;
    std::uint32_t first_id = 0;
    std::uint32_t count = 0;
  };

  /// Throws if there are more objects than 32 bits can number.
  void build(const Scene& scene);

  [[nodiscard]] std::uint32_t first_id_of(std::uint32_t mesh) const { return first_ids_[mesh]; }

  [[nodiscard]] std::uint32_t first_id_of(const Field& field) const;
  [[nodiscard]] std::uint32_t id_of_effect_on(std::uint32_t node) const;

  /// In the order of their ids.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  /// The entry's index plus one, or 0 if the node has none for those instances.
  [[nodiscard]] std::uint32_t link_to(std::uint32_t node, const void* instances) const;

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> first_ids_;
  /// Chains each node's entries, by their index plus one.
  std::vector<std::uint32_t> last_of_node_;
  std::vector<std::uint32_t> previous_of_entry_;
};

}  // namespace spinney
