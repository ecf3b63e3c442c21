#include "scene/hierarchy.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/parallel.hpp"

namespace spinney {

std::uint32_t Hierarchy::add(const Transform& transform, std::uint32_t parent) {
  if (free_.empty()) {
    const std::size_t size = links_.size() + 1;
    transforms_.resize(size);
    world_matrices_.resize(size);
    flags_.resize(size);
    links_.resize(size);
    free_.push_back(static_cast<std::uint32_t>(size - 1));
  }
  const std::uint32_t node = free_.back();
  free_.pop_back();
  transforms_[node] = transform;
  flags_[node] = {};
  attach(node, parent);
  update_node(node);  // If an ancestor has moved, its update will reach this node again.
  return node;
}

void Hierarchy::remove(std::uint32_t node) {
  free_.push_back(node);
  detach(node);
  flags_[node].has_moved = false;
}

void Hierarchy::set_visible(std::uint32_t node, bool visible) {
  if (flags_[node].is_visible != visible) mark_moved(node);
  flags_[node].is_visible = visible;
}

bool Hierarchy::is_shown(std::uint32_t node) const {
  if (moved_.empty()) return flags_[node].is_shown;
  while (node != no_node && flags_[node].is_visible) node = parent(node);
  return node == no_node;
}

void Hierarchy::set_transform(std::uint32_t node, const Transform& transform) {
  mark_moved(node);
  transforms_[node] = transform;
}

void Hierarchy::set_parent(std::uint32_t node, std::uint32_t parent) {
  mark_moved(node);
  detach(node);
  attach(node, parent);
}

void Hierarchy::mark_moved(std::uint32_t node) {
  if (!flags_[node].has_moved) moved_.push_back(node);
  flags_[node].has_moved = true;
}

void Hierarchy::attach(std::uint32_t node, std::uint32_t parent) {
  links_[node].parent = parent;
  if (parent == no_node) return;
  const std::uint32_t previous = links_[parent].last_child;
  links_[node].previous_sibling = previous;
  if (previous != no_node) links_[previous].next_sibling = node;
  links_[parent].last_child = node;
}

void Hierarchy::detach(std::uint32_t node) {
  const Links old = links_[node];
  if (old.previous_sibling != no_node) links_[old.previous_sibling].next_sibling = old.next_sibling;
  if (old.next_sibling != no_node) {
    links_[old.next_sibling].previous_sibling = old.previous_sibling;
  } else if (old.parent != no_node) {
    links_[old.parent].last_child = old.previous_sibling;
  }
  links_[node] = {.last_child = old.last_child};
}

std::vector<std::uint32_t> Hierarchy::children(std::uint32_t node) const {
  std::vector<std::uint32_t> found;
  for (auto child = links_[node].last_child; child != no_node;
       child = links_[child].previous_sibling) {
    found.push_back(child);
  }
  std::ranges::reverse(found);
  return found;
}

bool Hierarchy::is_within(std::uint32_t node, std::uint32_t ancestor) const {
  while (node != no_node && node != ancestor) node = parent(node);
  return node != no_node;
}

std::uint32_t Hierarchy::highest_moved(std::uint32_t node) const {
  std::uint32_t highest = no_node;
  for (; node != no_node; node = parent(node)) {
    if (flags_[node].has_moved) highest = node;
  }
  return highest;
}

DAffine Hierarchy::under_parent(std::uint32_t node) const {
  const DAffine local = matrix_of(transforms_[node]);
  return parent(node) == no_node ? local : compose(world_matrices_[parent(node)], local);
}

DAffine Hierarchy::world_matrix(std::uint32_t node) const {
  const std::uint32_t highest = moved_.empty() ? no_node : highest_moved(node);
  if (highest == no_node) return world_matrices_[node];

  // From the top down, as `update` multiplies, so that both round alike.
  std::vector<std::uint32_t> path;
  for (; node != highest; node = parent(node)) path.push_back(node);
  DAffine matrix = under_parent(highest);
  for (; !path.empty(); path.pop_back()) {
    matrix = compose(matrix, matrix_of(transforms_[path.back()]));
  }
  return matrix;
}

[[gnu::flatten]] void Hierarchy::update_node(std::uint32_t node) {
  world_matrices_[node] = under_parent(node);
  flags_[node].is_shown =
      flags_[node].is_visible && (parent(node) == no_node || flags_[parent(node)].is_shown);
}

void Hierarchy::update_subtree(std::uint32_t root) {
  walk(root, [&](std::uint32_t node) {
    update_node(node);
    flags_[node].has_moved = false;
    return true;
  });
}

[[gnu::flatten]] void Hierarchy::update_if_moved(std::uint32_t node) {
  if (parent(node) != no_node) flags_[node].has_moved |= flags_[parent(node)].has_moved;
  if (flags_[node].has_moved) update_node(node);
}

// Parents mostly come before their children, so one pass in the order of memory does nearly all of
// them. The few that come after their children are left on the list. Leaves, which are most nodes,
// wait for nothing but that pass, and share the threads.
void Hierarchy::sweep() {
  constexpr std::size_t chunk = 8192;  // About 150 microseconds.
  moved_.clear();
  for (std::uint32_t node = 0; node < links_.size(); ++node) {
    if (!has_children(node)) continue;
    if (parent(node) > node && parent(node) != no_node) moved_.push_back(node);
    update_if_moved(node);
  }
  parallel_for_in_chunks(links_.size(), chunk, [&](std::size_t index) {
    const auto node = static_cast<std::uint32_t>(index);
    if (!has_children(node)) update_if_moved(node);
  });
  for (Flags& flags : flags_) flags.has_moved = false;
  for (const std::uint32_t node : moved_) flags_[node].has_moved = true;
}

void Hierarchy::update() {
  // Passing over a node costs about a twentieth of reaching one through its links.
  if (moved_.size() > links_.size() / 16) sweep();
  for (const std::uint32_t node : moved_) {
    if (flags_[node].has_moved) update_subtree(highest_moved(node));
  }
  moved_.clear();
}

}  // namespace spinney
