#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/pool.hpp"

namespace spinney {

/// The instances from `first` up to `end` have the ids `base` plus their index.
struct IdRun {
  std::uint32_t base = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// The ids that a scene has given out. They count up from 1, and those of what has been destroyed
/// are used again only when the numbers run out.
class IdStore {
 public:
  using Runs = std::vector<IdRun>;

  /// `next` lets a test start near the end of the numbers.
  explicit IdStore(std::uint32_t next = 1) : next_(next) {}

  /// 0 if it has none yet.
  [[nodiscard]] std::uint32_t of_node(std::uint32_t node) const {
    return node < nodes_.size() ? nodes_[node] : 0;
  }
  /// Makes room for so many nodes, so that giving one an id never moves another's.
  void grow_to(std::size_t node_count);
  std::uint32_t give_to_node(std::uint32_t node);
  void forget_node(std::uint32_t node);

  /// Gives ids to those of `count` instances that lack them. `runs` is `meshes` or `fields`. Throws
  /// if there is no room for them in 32 bits.
  void cover(Pool<Runs>& runs, std::uint32_t owner, std::uint64_t count);

  Pool<Runs> meshes;  ///< Those with instances, by mesh.
  Pool<Runs> fields;  ///< By node.

 private:
  [[nodiscard]] std::uint32_t take(std::uint64_t count);
  void move_to_widest_gap();

  static constexpr std::uint64_t end_of_ids = std::uint64_t{1} << 32;

  std::vector<std::uint32_t> nodes_;
  std::uint64_t next_;
  std::uint64_t end_ = end_of_ids;  ///< All from `next_` up to here are free.
};

}  // namespace spinney
