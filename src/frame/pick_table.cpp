#include "frame/pick_table.hpp"

#include <algorithm>

#include <limits>
#include <utility>

#include "assets/instance_block.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

void PickTable::build(const Scene& scene) {
  const SceneData& data = SceneData::of(scene);
  entries_.clear();
  first_ids_.resize(data.meshes.size());
  previous_of_entry_.clear();
  last_of_node_.assign(data.nodes.size(), 0);
  std::uint64_t next_id = 1;
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    if (!data.has_mesh(mesh)) continue;
    const Entity node = data.meshes[mesh].node;
    const void* instances = nullptr;
    std::size_t count = 1;
    if (const Instances* set = data.instances_of(mesh)) {
      instances = &InstanceBlock::of(*set);
      count = set->count();
    } else if (const BatchedMesh* batch = data.batch_of(mesh)) {
      instances = batch;
      count = batch->count();
    }
    std::uint32_t link = last_of_node_[node.index()];
    while (link != 0 && entries_[link - 1].instances != instances) {
      link = previous_of_entry_[link - 1];
    }
    if (link == 0) {
      entries_.push_back({node, instances, static_cast<std::uint32_t>(next_id),
                          static_cast<std::uint32_t>(count)});
      link = static_cast<std::uint32_t>(entries_.size());
      previous_of_entry_.push_back(std::exchange(last_of_node_[node.index()], link));
      next_id += count;
      if (next_id > std::numeric_limits<std::uint32_t>::max()) {
        fail("{}: the scene has more than 2^32 objects and instances", data.describe_mesh(mesh));
      }
    }
    first_ids_[mesh] = entries_[link - 1].first_id;
  }
  for (std::size_t i = 0; i < data.fields.owners().size(); ++i) {
    const Field& field = *data.fields.components()[i];
    const auto count = static_cast<std::uint32_t>(field.plant_count() + 1);
    entries_.push_back({data.entity_at(data.fields.owners()[i]), &field,
                        static_cast<std::uint32_t>(next_id), count});
    next_id += count;
    if (next_id > UINT32_MAX) {
      fail("the scene has more than 2^32 objects, instances and plants");
    }
  }
}

std::uint32_t PickTable::first_id_of(const Field& field) const {
  const auto is_its = [&](const Entry& entry) { return entry.instances == &field; };
  return std::find_if(entries_.rbegin(), entries_.rend(), is_its)->first_id;
}

}  // namespace spinney
