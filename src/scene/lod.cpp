// `Lod`, and the part of `Scene` that keeps them.

#include "spinney/scene/lod.hpp"

#include <algorithm>
#include <cmath>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

bool has_level(const Lod& lod, Entity node) {
  return std::ranges::find(lod.levels(), node, &LodLevel::node) != lod.levels().end();
}

void show_only_current(Hierarchy& hierarchy, const Lod& lod) {
  for (std::size_t i = 0; i < lod.levels().size(); ++i) {
    hierarchy.set_visible(lod.levels()[i].node.index(), i == lod.current_level());
  }
}

void check_eye(const DVec3& eye, std::string_view function) {
  if (!is_finite(eye)) fail("{}: the eye is not finite", function);
}

}  // namespace

void Lod::add_level(const LodLevel& level) {
  const double distance = level.distance.in_meters();
  if (!std::isfinite(distance) || distance < 0) {
    fail("Lod::add_level: distance is {} m, but must be finite and not negative", distance);
  }
  if (!(level.hysteresis >= 0 && level.hysteresis <= 1)) {
    fail("Lod::add_level: hysteresis is {}, but must be from 0 to 1", level.hysteresis);
  }
  if (has_level(*this, level.node)) {
    fail("Lod::add_level: entity {} is a level already", level.node.index());
  }
  const auto place = std::ranges::upper_bound(levels_, level.distance, {}, &LodLevel::distance);
  levels_.insert(place, level);
  current_ = 0;
}

bool Lod::remove_level(Entity node) {
  const auto place = std::ranges::find(levels_, node, &LodLevel::node);
  if (place == levels_.end()) return false;
  // The level that shows stays, or gives way to the next finer one.
  if (current_ > 0 && static_cast<std::size_t>(place - levels_.begin()) <= current_) --current_;
  levels_.erase(place);
  return true;
}

std::optional<std::size_t> Lod::current_level() const {
  return levels_.empty() ? std::nullopt : std::optional(current_);
}

std::optional<std::size_t> Lod::level_for(Length distance) const { return level_from(distance, 0); }

std::optional<std::size_t> Lod::level_from(Length distance, std::size_t shown) const {
  if (levels_.empty()) return std::nullopt;
  if (shown >= levels_.size()) {
    fail("Lod::level_from: level {} is past the last of {}", shown, levels_.size());
  }
  const auto is_reached = [&](std::size_t i) {
    const LodLevel& level = levels_[i];
    return distance >=
           (i == shown ? level.distance - level.distance * level.hysteresis : level.distance);
  };
  std::size_t chosen = 0;
  while (chosen + 1 < levels_.size() && is_reached(chosen + 1)) ++chosen;
  return chosen;
}

bool SceneData::is_level(std::uint32_t node) const {
  const Lod* lod = lods.find(hierarchy.parent(node));
  return lod != nullptr && has_level(*lod, entity_at(node));
}

void SceneData::release_level(Entity entity) {
  Lod* lod = lods.find(hierarchy.parent(entity.index()));
  if (lod != nullptr && lod->remove_level(entity)) show_only_current(hierarchy, *lod);
}

const Lod* Scene::lod(Entity entity) const {
  return data_->lods.find(data_->index_of(entity, "Scene::lod"));
}

void Scene::set_lod(Entity entity, Lod lod) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_lod");
  for (const LodLevel& level : lod.levels()) data_->index_of(level.node, "Scene::set_lod");
  const auto later = [=](Scene& scene) {
    Lod left = lod;
    for (const LodLevel& level : lod.levels()) {
      if (!scene.contains(level.node)) left.remove_level(level.node);
    }
    if (scene.contains(entity)) scene.set_lod(entity, left);
  };
  if (data_->queue.holds_back(later)) return;

  for (const LodLevel& level : lod.levels()) {
    const std::uint32_t index = level.node.index();
    if (data_->hierarchy.is_within(node, index)) {
      fail("Scene::set_lod: entity {} is the LOD's own node or an ancestor of it", index);
    }
    const std::uint32_t parent = data_->hierarchy.parent(index);
    if (parent != node && data_->is_level(index)) {
      fail("Scene::set_lod: entity {} is a level of entity {} already", index, parent);
    }
  }

  lod.current_ = 0;
  if (const Lod* old = data_->lods.find(node)) {
    if (old->levels_ == lod.levels_) lod.current_ = old->current_;
    for (const LodLevel& level : old->levels()) {
      data_->hierarchy.set_visible(level.node.index(), false);
    }
  }
  for (const LodLevel& level : lod.levels()) {
    if (data_->hierarchy.parent(level.node.index()) != node) {
      data_->hierarchy.set_parent(level.node.index(), node);
      data_->mesh_tree.note_moved(level.node.index());
    }
  }
  show_only_current(data_->hierarchy, lod);
  data_->lods.set(node, std::move(lod));
}

void Scene::update_lod(Entity entity, const DVec3& eye) {
  check_eye(eye, "Scene::update_lod");
  const std::uint32_t node = data_->index_of(entity, "Scene::update_lod");
  Lod* lod = data_->lods.find(node);
  if (lod == nullptr) fail("Scene::update_lod: entity {} has no LOD", node);
  const Length distance = meters(glm::distance(eye, data_->hierarchy.world_matrix(node)[3]));
  lod->current_ = lod->level_from(distance, lod->current_).value_or(0);
  show_only_current(data_->hierarchy, *lod);
}

void Scene::update_lods(const DVec3& eye) {
  check_eye(eye, "Scene::update_lods");
  for (std::size_t i = 0; i < data_->lods.owners().size(); ++i) {
    if (data_->lods.components()[i].auto_update) {
      update_lod(data_->entity_at(data_->lods.owners()[i]), eye);
    }
  }
}

}  // namespace spinney
