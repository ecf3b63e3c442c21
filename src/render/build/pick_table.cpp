#include "render/build/pick_table.hpp"

#include <algorithm>
#include <utility>

#include "assets/instance_block.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

void PickTable::build(const Scene& scene) {
  constexpr std::string_view too_many =
      "the scene has more than 2^32 objects, instances and plants";
  const SceneData& data = SceneData::of(scene);
  entries_.clear();
  first_ids_.resize(data.meshes.size());
  previous_of_entry_.clear();
  last_of_node_.assign(data.nodes.size(), 0);
  std::uint64_t next_id = 1;
  const auto first_id = [&](Entity node, const void* instances, std::size_t count) {
    if (const std::uint32_t link = link_to(node.index(), instances)) {
      return entries_[link - 1].first_id;
    }
    entries_.push_back(
        {node, instances, static_cast<std::uint32_t>(next_id), static_cast<std::uint32_t>(count)});
    previous_of_entry_.push_back(
        std::exchange(last_of_node_[node.index()], static_cast<std::uint32_t>(entries_.size())));
    next_id += count;
    return entries_.back().first_id;
  };
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    if (!data.has_mesh(mesh)) continue;
    const Entity node = data.meshes[mesh].node;
    if (const Instances* set = data.instances_of(mesh)) {
      first_ids_[mesh] = first_id(node, &InstanceBlock::of(*set), set->count());
    } else {
      const BatchedMesh* batch = data.batch_of(mesh);
      first_ids_[mesh] = first_id(node, batch, batch != nullptr ? batch->count() : 1);
    }
    if (next_id > UINT32_MAX) fail("{}: {}", data.describe_mesh(mesh), too_many);
  }
  for (std::size_t i = 0; i < data.fields.owners().size(); ++i) {
    const Field& field = *data.fields.components()[i];
    first_id(data.entity_at(data.fields.owners()[i]), &field, field.plant_count() + 1);
  }
  for (const std::uint32_t node : data.effects.owners()) first_id(data.entity_at(node), nullptr, 1);
  if (next_id > UINT32_MAX) fail("{}", too_many);
}

std::uint32_t PickTable::link_to(std::uint32_t node, const void* instances) const {
  std::uint32_t link = last_of_node_[node];
  while (link != 0 && entries_[link - 1].instances != instances) {
    link = previous_of_entry_[link - 1];
  }
  return link;
}

std::uint32_t PickTable::id_of_effect_on(std::uint32_t node) const {
  return entries_[link_to(node, nullptr) - 1].first_id;
}

std::uint32_t PickTable::first_id_of(const Field& field) const {
  const auto is_its = [&](const Entry& entry) { return entry.instances == &field; };
  return std::find_if(entries_.rbegin(), entries_.rend(), is_its)->first_id;
}

}  // namespace spinney
