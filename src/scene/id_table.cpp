#include "scene/id_table.hpp"

#include <algorithm>

namespace spinney {
namespace {

/// Empty for a plain mesh.
std::optional<std::size_t> instance_count_of(const SceneData& scene, std::uint32_t mesh) {
  if (const Instances* instances = scene.instances_of(mesh)) return instances->count();
  const BatchedMesh* batch = scene.batch_of(mesh);
  return batch != nullptr ? std::optional(batch->count()) : std::nullopt;
}

/// A ground shows in no picture of ids, and a film makes a new one for each frame.
bool is_numbered_mesh(const SceneData& scene, std::uint32_t mesh) {
  return scene.has_mesh(mesh) && scene.grounds.find(scene.meshes[mesh].node.index()) == nullptr;
}

std::uint32_t lowest_id(const IdRange& range) { return range.first_id + range.first_instance; }

}  // namespace

std::uint32_t Identity::id_of(std::uint32_t instance) const {
  if (runs.empty()) return id;
  return std::ranges::upper_bound(runs, instance, {}, &IdRun::end)->base + instance;
}

void IdTable::build(SceneData& scene, IdsOf ids_of) {
  scene_ = &scene;
  ids_of_ = ids_of;
  objects_.assign(scene.nodes.size(), Hierarchy::no_node);
  IdStore& ids = scene.ids;
  ids.grow_to(scene.nodes.size());
  for (std::uint32_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    if (!is_numbered_mesh(scene, mesh)) continue;
    const std::uint32_t node = scene.meshes[mesh].node.index();
    find_object(node);
    if (const std::optional<std::size_t> count = instance_count_of(scene, mesh)) {
      number_instances(scene, mesh, *count);
    } else {
      ids.give_to_node(node);
    }
  }
  for (const std::uint32_t node : scene.fields.owners()) {
    find_object(node);
    ids.cover(ids.fields, node, held_or_null(scene.fields, node)->plant_count() + 1);
  }
  for (const std::uint32_t node : scene.effects.owners()) {
    find_object(node);
    ids.give_to_node(node);
  }
  for (std::uint32_t node = 0; ids_of == IdsOf::objects && node < objects_.size(); ++node) {
    if (objects_[node] != Hierarchy::no_node) ids.give_to_node(objects_[node]);
  }
  const auto is_one_run = [](const IdStore::Runs& runs) { return runs.size() <= 1; };
  is_contiguous_ = std::ranges::all_of(ids.meshes.components(), is_one_run) &&
                   std::ranges::all_of(ids.fields.components(), is_one_run);
}

// The meshes of a node that share one set of instances are parts of the same things.
void IdTable::number_instances(SceneData& scene, std::uint32_t mesh, std::size_t count) {
  Pool<IdStore::Runs>& runs = scene.ids.meshes;
  const Instances* own = scene.instances_of(mesh);
  if (own != nullptr && runs.find(mesh) == nullptr) {
    scene.for_each_mesh_on(scene.meshes[mesh].node.index(), [&](std::uint32_t other) {
      const Instances* set = scene.instances_of(other);
      if (set != nullptr && set->matrices().data() == own->matrices().data() &&
          runs.find(other) != nullptr) {
        runs.set(mesh, *runs.find(other));
      }
    });
  }
  scene.ids.cover(runs, mesh, count);
}

// Each node is passed once, however deep the hierarchy is.
void IdTable::find_object(std::uint32_t node) {
  const Hierarchy& hierarchy = scene_->hierarchy;
  std::uint32_t top = node;
  while (objects_[top] == Hierarchy::no_node && !scene_->is_object(top)) {
    top = hierarchy.parent(top);
  }
  if (objects_[top] == Hierarchy::no_node) objects_[top] = top;
  for (; node != top; node = hierarchy.parent(node)) objects_[node] = objects_[top];
}

Identity IdTable::identity(std::uint32_t node, const IdStore::Runs* runs) const {
  const std::uint32_t object = objects_[node];
  if (object == Hierarchy::no_node) return {node};
  const std::uint32_t* given = scene_->labels.find(object);
  const std::uint32_t label = given != nullptr ? *given : 0;
  if (ids_of_ == IdsOf::objects && object != node) {
    return {object, label, scene_->ids.of_node(object)};
  }
  return runs != nullptr ? Identity{node, label, 0, *runs}
                         : Identity{node, label, scene_->ids.of_node(node)};
}

Identity IdTable::of_mesh(std::uint32_t mesh) const {
  return identity(scene_->meshes[mesh].node.index(), scene_->ids.meshes.find(mesh));
}

Identity IdTable::of_field(std::uint32_t node) const {
  return identity(node, scene_->ids.fields.find(node));
}

std::vector<IdRange> IdTable::ranges() const {
  std::vector<IdRange> ranges;
  const auto add = [&](const Identity& identity, std::uint64_t count) {
    const Entity node = scene_->entity_at(identity.object);
    if (identity.id != 0) ranges.push_back({identity.id, 1, node});
    for (const IdRun& run : identity.runs) {
      const auto end = static_cast<std::uint32_t>(std::min<std::uint64_t>(run.end, count));
      if (run.first < end) ranges.push_back({run.base, end, node, true, run.first});
    }
  };
  for (std::uint32_t mesh = 0; mesh < scene_->meshes.size(); ++mesh) {
    if (is_numbered_mesh(*scene_, mesh)) {
      add(of_mesh(mesh), instance_count_of(*scene_, mesh).value_or(1));
    }
  }
  for (const std::uint32_t node : scene_->fields.owners()) {
    add(of_field(node), held_or_null(scene_->fields, node)->plant_count() + 1);
  }
  for (const std::uint32_t node : scene_->effects.owners()) add(of_effect(node), 1);
  std::ranges::sort(ranges, {}, lowest_id);
  ranges.erase(std::ranges::unique(ranges, {}, lowest_id).begin(), ranges.end());
  return ranges;
}

std::vector<IdRange> id_ranges(Scene& scene, IdsOf ids_of) {
  SceneData& data = SceneData::of(scene);
  const std::scoped_lock lock(data.drawing);
  IdTable table;
  table.build(data, ids_of);
  return table.ranges();
}

const IdRange* range_of(std::span<const IdRange> ranges, std::uint32_t id) {
  const auto after = std::ranges::upper_bound(ranges, id, {}, lowest_id);
  if (after == ranges.begin()) return nullptr;
  const IdRange& range = *std::prev(after);
  return id - lowest_id(range) < range.count - range.first_instance ? &range : nullptr;
}

}  // namespace spinney
