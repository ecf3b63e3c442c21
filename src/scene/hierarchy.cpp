#include "scene/hierarchy.hpp"

#include <algorithm>

#include "core/affine.hpp"

namespace spinney {

std::uint32_t Hierarchy::add(const Transform& transform, std::uint32_t parent) {
  if (free_.empty()) {
    const std::size_t size = links_.size() + 1;
    transforms_.resize(size);
    world_matrices_.resize(size);
    for (std::vector<bool>* flags : {&is_visible_, &is_shown_, &has_moved_}) flags->resize(size);
    links_.resize(size);
    free_.push_back(static_cast<std::uint32_t>(size - 1));
  }
  const std::uint32_t node = free_.back();
  free_.pop_back();
  transforms_[node] = transform;
  is_visible_[node] = true;
  attach(node, parent);
  update_node(node);  // If an ancestor has moved, its update will reach this node again.
  return node;
}

void Hierarchy::remove(std::uint32_t node) {
  free_.push_back(node);
  detach(node);
  has_moved_[node] = false;
}

void Hierarchy::set_visible(std::uint32_t node, bool visible) {
  if (is_visible_[node] != visible) mark_moved(node);
  is_visible_[node] = visible;
}

bool Hierarchy::is_shown(std::uint32_t node) const {
  if (moved_.empty()) return is_shown_[node];
  while (node != no_node && is_visible_[node]) node = parent(node);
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
  if (!has_moved_[node]) moved_.push_back(node);
  has_moved_[node] = true;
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
    if (has_moved_[node]) highest = node;
  }
  return highest;
}

DAffine Hierarchy::parent_matrix(std::uint32_t node) const {
  return parent(node) == no_node ? DAffine(1) : world_matrices_[parent(node)];
}

DAffine Hierarchy::world_matrix(std::uint32_t node) const {
  const std::uint32_t highest = moved_.empty() ? no_node : highest_moved(node);
  if (highest == no_node) return world_matrices_[node];

  // From the top down, as `update` multiplies, so that both round alike.
  std::vector<std::uint32_t> path = {node};
  while (path.back() != highest) path.push_back(parent(path.back()));
  DAffine matrix = parent_matrix(highest);
  for (; !path.empty(); path.pop_back()) {
    matrix = compose(matrix, to_matrix(transforms_[path.back()]));
  }
  return matrix;
}

void Hierarchy::update_node(std::uint32_t node) {
  world_matrices_[node] = compose(parent_matrix(node), to_matrix(transforms_[node]));
  is_shown_[node] = is_visible_[node] && (parent(node) == no_node || is_shown_[parent(node)]);
  has_moved_[node] = false;
}

void Hierarchy::update_subtree(std::uint32_t root) {
  for (std::uint32_t node = root;;) {
    update_node(node);
    if (links_[node].last_child != no_node) {
      node = links_[node].last_child;
      continue;
    }
    while (node != root && links_[node].previous_sibling == no_node) node = parent(node);
    if (node == root) return;
    node = links_[node].previous_sibling;
  }
}

void Hierarchy::update() {
  for (const std::uint32_t node : moved_) {
    if (has_moved_[node]) update_subtree(highest_moved(node));
  }
  moved_.clear();
}

}  // namespace spinney
