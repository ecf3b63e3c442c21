#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "spinney/core/math.hpp"

namespace spinney {

/// The nodes' transforms, parents and visibility, in columns by node index. It trusts its
/// arguments. Nothing here recurses, so a chain of any depth is safe.
class Hierarchy {
 public:
  static constexpr std::uint32_t no_node = std::numeric_limits<std::uint32_t>::max();

  /// Reuses the index of a removed node if there is one.
  std::uint32_t add(const Transform& transform, std::uint32_t parent);
  /// The node must have no children.
  void remove(std::uint32_t node);
  void set_visible(std::uint32_t node, bool visible);
  void set_transform(std::uint32_t node, const Transform& transform);
  void set_parent(std::uint32_t node, std::uint32_t parent);

  [[nodiscard]] const Transform& transform(std::uint32_t node) const { return transforms_[node]; }
  [[nodiscard]] std::uint32_t parent(std::uint32_t node) const { return links_[node].parent; }
  [[nodiscard]] std::vector<std::uint32_t> children(std::uint32_t node) const;
  [[nodiscard]] bool has_children(std::uint32_t node) const {
    return links_[node].last_child != no_node;
  }
  [[nodiscard]] bool is_within(std::uint32_t node, std::uint32_t ancestor) const;
  [[nodiscard]] DAffine world_matrix(std::uint32_t node) const;

  [[nodiscard]] bool is_visible(std::uint32_t node) const { return flags_[node].is_visible; }
  [[nodiscard]] bool is_shown(std::uint32_t node) const;
  [[nodiscard]] std::size_t count() const { return links_.size() - free_.size(); }

  /// Calls `enter` for `root` and what is under it, each before its children, which are skipped if
  /// it returns false.
  template <class Enter>
  void walk(std::uint32_t root, const Enter& enter) const {
    for (std::uint32_t node = root;;) {
      if (enter(node) && has_children(node)) {
        node = links_[node].last_child;
        continue;
      }
      while (node != root && links_[node].previous_sibling == no_node) node = parent(node);
      if (node == root) return;
      node = links_[node].previous_sibling;
    }
  }

  /// Costs nothing for nodes that have not moved.
  void update();

 private:
  struct Links {
    std::uint32_t parent = no_node;
    std::uint32_t last_child = no_node;
    std::uint32_t previous_sibling = no_node;
    std::uint32_t next_sibling = no_node;
  };

  struct Flags {
    bool is_visible = true;
    bool is_shown = true;
    bool has_moved = false;  ///< Or changed its visibility.
  };

  void mark_moved(std::uint32_t node);
  void attach(std::uint32_t node, std::uint32_t parent);
  void detach(std::uint32_t node);
  [[nodiscard]] std::uint32_t highest_moved(std::uint32_t node) const;
  [[nodiscard]] DAffine under_parent(std::uint32_t node) const;
  void update_node(std::uint32_t node);
  void update_subtree(std::uint32_t root);
  void update_if_moved(std::uint32_t node);
  void sweep();

  std::vector<Transform> transforms_;
  std::vector<Links> links_;
  std::vector<DAffine> world_matrices_;
  std::vector<Flags> flags_;
  std::vector<std::uint32_t> moved_;
  std::vector<std::uint32_t> free_;
};

}  // namespace spinney
