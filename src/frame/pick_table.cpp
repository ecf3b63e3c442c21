#include "frame/pick_table.hpp"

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
}

}  // namespace spinney
