#include "scene/id_store.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace spinney {

void IdStore::grow_to(std::size_t node_count) {
  if (nodes_.size() < node_count) nodes_.resize(node_count);
}

std::uint32_t IdStore::give_to_node(std::uint32_t node) {
  if (nodes_[node] == 0) nodes_[node] = take(1);
  return nodes_[node];
}

void IdStore::forget_node(std::uint32_t node) {
  if (node < nodes_.size()) nodes_[node] = 0;
  fields.erase(node);
}

void IdStore::cover(Pool<Runs>& runs, std::uint32_t owner, std::uint64_t count) {
  if (runs.find(owner) == nullptr) runs.set(owner, {});
  Runs& own = *runs.find(owner);
  const std::uint32_t covered = own.empty() ? 0 : own.back().end;
  if (count <= covered) return;
  const std::uint32_t base = take(count - covered) - covered;
  if (own.empty() || own.back().base != base) own.push_back({base, covered});
  own.back().end = static_cast<std::uint32_t>(count);
}

std::uint32_t IdStore::take(std::uint64_t count) {
  if (count > end_ - next_) move_to_widest_gap();
  if (count > end_ - next_) {
    fail(ErrorKind::limit,
         "the scene has more objects, instances and plants than 32 bits can number");
  }
  return static_cast<std::uint32_t>(std::exchange(next_, next_ + count));
}

void IdStore::move_to_widest_gap() {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> taken = {{0, 1}, {end_of_ids, 0}};
  for (const std::uint32_t id : nodes_) taken.emplace_back(id, 1);
  for (const Pool<Runs>* pool : {&meshes, &fields}) {
    for (const Runs& runs : pool->components()) {
      for (const IdRun& run : runs) taken.emplace_back(run.base + run.first, run.end - run.first);
    }
  }
  std::ranges::sort(taken);
  next_ = end_;
  std::uint64_t free = 0;
  for (const auto& [first, count] : taken) {
    if (first > free + (end_ - next_)) {
      next_ = free;
      end_ = first;
    }
    free = std::max(free, first + count);
  }
}

}  // namespace spinney
