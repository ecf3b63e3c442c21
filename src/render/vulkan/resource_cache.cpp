#include "render/vulkan/resource_cache.hpp"

#include "core/affine.hpp"
#include "core/digest.hpp"
#include "core/srgb.hpp"
#include "render/vulkan/shader_data.hpp"

namespace spinney::vulkan {

void ResourceCache::begin_list(FrameSlot& slot) {
  constexpr std::uint64_t lists_kept = 64;  // A frame may draw many views, and a camera turn back.
  slot_ = &slot;
  uploaded_bytes_ = 0;
  if (++list_count_ % (lists_kept / 4) != 0) return;
  std::erase_if(entries_, [&](const auto& entry) {
    return !entry.second.is_awaited && entry.second.last_use + lists_kept < list_count_;
  });
}

void ResourceCache::drop_assets() {
  std::erase_if(entries_, [](const auto& entry) { return entry.first.second != Kind::samples; });
}

const void* ResourceCache::find_thing(const Key& key, std::uint64_t version,
                                      FunctionRef<Thing()> make) {
  Entry& entry = entries_[key];
  entry.last_use = list_count_;
  if (!entry.thing || entry.version != version) {
    if (entry.thing) slot_->keep(entry.thing);  // The list before may still be drawing it.
    entry.thing = make();
    entry.version = version;
  }
  return entry.thing.get();
}

void ResourceCache::copy(VkCommandBuffer commands, Bytes bytes, const Slice& into) {
  if (bytes.empty()) return;
  const Slice staged = slot_->write(bytes);
  const VkBufferCopy whole = {staged.offset, into.offset, bytes.size()};
  device_.vkCmdCopyBuffer(commands, staged.buffer, into.buffer, 1, &whole);
  uploaded_bytes_ += bytes.size();
}

std::shared_ptr<const Slice> ResourceCache::upload(Bytes bytes) {
  std::shared_ptr<const Slice> slice = memory_.make_buffer(Place::device, bytes.size());
  copy(slot_->uploads(), bytes, *slice);
  return slice;
}

Slice ResourceCache::array(Bytes bytes, std::uint64_t version, Kind kind) {
  return find<Slice>({bytes.data(), kind}, version, [&] { return upload(bytes); });
}

ResidentGeometry ResourceCache::of(const CookedGeometry& geometry) {
  const std::array arrays = {std::as_bytes(geometry.positions), std::as_bytes(geometry.normals),
                             std::as_bytes(geometry.tangents),  std::as_bytes(geometry.uvs[0]),
                             std::as_bytes(geometry.uvs[1]),    std::as_bytes(geometry.colors)};
  const std::uint64_t at_rest = geometry.rest_version.value_or(geometry.version);
  ResidentGeometry resident = {array(std::as_bytes(geometry.indices), at_rest), {}};
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const bool is_posed = geometry.rest_version && i < uv_array;
    if (arrays[i].empty()) {
      resident.arrays[i] = resident.arrays[position_array];
    } else if (is_posed) {
      // Each list poses it anew, so only its content can tell that it stands still.
      resident.arrays[i] = array(arrays[i], digest_of(arrays[i]), Kind::posed_array);
    } else {
      resident.arrays[i] = array(arrays[i], at_rest);
    }
  }
  return resident;
}

const ResidentBlock& ResourceCache::of(const InstanceBlock& block) {
  return find<ResidentBlock>({&block, Kind::block}, block.version, [&] {
    const auto made = std::make_shared<ResidentBlock>();
    std::vector<InstanceData> instances;
    instances.reserve(block.tree.order().size());
    for (const std::uint32_t index : block.tree.order()) {
      instances.push_back({as_matrix(rows_of(DAffine(block.matrices[index]))),
                           block.colors.empty() ? Vec3(1) : to_vector(block.colors[index])});
      made->are_mirrored.push_back(is_mirrored(glm::dmat3(block.matrices[index])));
    }
    made->instances = upload(std::as_bytes(std::span(instances)));
    return made;
  });
}

VkDeviceAddress ResourceCache::of(const PlantRun& run) {
  return array(std::as_bytes(run.plants), run.version).address;
}

Slice ResourceCache::of(const KeptSamples& kept, int samples) {
  const std::size_t count = kept.plane_length * static_cast<std::size_t>(samples);
  const std::span colors(kept.colors.data() - kept.first, count);
  const std::span distances(kept.distances.data() - kept.first, count);
  const Key key = {colors.data(), Kind::samples};
  const Slice whole = find<Slice>(key, count, [&] {
    return memory_.make_buffer(Place::device, colors.size_bytes() + distances.size_bytes());
  });
  entries_[key].is_awaited = kept.stores;
  if (kept.are_new) {
    // Not among the uploads, since the list before may still be using it.
    copy(slot_->commands(), std::as_bytes(colors), whole);
    copy(slot_->commands(), std::as_bytes(distances),
         whole.part(colors.size_bytes(), distances.size_bytes()));
    slot_->barrier(slot_->commands());
  }
  return whole;
}

}  // namespace spinney::vulkan
