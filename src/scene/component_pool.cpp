#include "scene/component_pool.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

void ComponentPool::put(Entity owner, void* component) {
  const std::uint32_t node = owner.index();
  if (node >= places_.size()) places_.resize(std::size_t{node} + 1, absent);
  if (has(node)) {
    array_->put(places_[node], component);
  } else {
    array_->put(owners_.size(), component);
    places_[node] = static_cast<std::uint32_t>(owners_.size());
    owners_.push_back(owner);
  }
  std::size_t first_stage = 0;
  while (first_stage < settled && !array_->sweeps(static_cast<Stage>(first_stage))) ++first_stage;
  set_stage(node, static_cast<Stage>(first_stage));
}

void ComponentPool::erase(std::uint32_t node) {
  if (!has(node)) return;
  set_stage(node, Stage::settled);
  swap(places_[node], owners_.size() - 1);
  places_[node] = absent;
  owners_.pop_back();
  array_->drop_last();
}

Stage ComponentPool::stage_of(std::uint32_t node) const {
  return static_cast<Stage>(std::ranges::upper_bound(starts_, places_[node]) - starts_.begin() - 1);
}

// A component crosses one boundary at a time: it goes to that end of its run, and the boundary
// steps over it.
void ComponentPool::set_stage(std::uint32_t node, Stage stage) {
  const std::size_t wanted = std::min(static_cast<std::size_t>(stage), settled);
  auto now = static_cast<std::size_t>(stage_of(node));
  for (; now < wanted; ++now) swap(places_[node], --starts_[now + 1]);
  for (; now > wanted; --now) swap(places_[node], starts_[now]++);
}

void ComponentPool::swap(std::size_t first, std::size_t second) {
  if (first == second) return;
  array_->swap(first, second);
  std::swap(owners_[first], owners_[second]);
  std::swap(places_[owners_[first].index()], places_[owners_[second].index()]);
}

void ComponentPool::run(Stage stage, const StageContext& context) {
  const auto number = static_cast<std::size_t>(stage);
  const std::span<const Entity> swept = owners().subspan(
      starts_[number], array_->sweeps(stage) ? starts_[number + 1] - starts_[number] : 0);
  next_stages_.assign(swept.size(), stage);
  try {
    array_->run(stage, context, starts_[number], swept, next_stages_);
  } catch (...) {
    change_stages(stage, swept);  // Those that had their step must not get it again.
    throw;
  }
  change_stages(stage, swept);
}

void ComponentPool::change_stages(Stage old_stage, std::span<const Entity> owners) {
  moves_.clear();
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (next_stages_[i] != old_stage) moves_.emplace_back(owners[i].index(), next_stages_[i]);
  }
  // From the end, where a component already lies at its boundary, so that the order mostly stays.
  for (; !moves_.empty(); moves_.pop_back()) set_stage(moves_.back().first, moves_.back().second);
}

void run_stage(Stage stage, const StageContext& context) {
  SceneData& data = SceneData::of(context.scene);
  if (data.queue.is_holding()) fail("Engine::process: it was called from one of its own stages");
  data.queue.run(context.scene, [&] {
    if (stage == Stage::logic) {
      advance_animations(context.scene, context.elapsed);
      for (const auto& effect : data.effects.components()) effect->advance(context.elapsed);
    }
    // A step may register another type, which joins in from the next stage.
    const std::size_t types = data.component_pools.size();
    for (std::size_t i = 0; i < types; ++i) data.component_pools[i]->run(stage, context);
  });
}

}  // namespace spinney
