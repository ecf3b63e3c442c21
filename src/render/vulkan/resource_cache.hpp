#pragma once

#include <unordered_map>

#include "core/function_ref.hpp"
#include "render/list/draw_list.hpp"
#include "render/vulkan/frame_slot.hpp"

namespace spinney::vulkan {

/// In the order of the vertex shader's inputs.
enum VertexArray : std::uint8_t {
  position_array,
  normal_array,
  tangent_array,
  uv_array,
  second_uv_array,
  color_array,
  vertex_array_count
};

struct ResidentGeometry {
  Slice indices;
  std::array<Slice, vertex_array_count> arrays;  ///< One that it lacks is its positions.
};

/// As `InstanceData`, in the order of the block's tree.
struct ResidentBlock {
  std::shared_ptr<const Slice> instances;
  std::vector<bool> are_mirrored;
};

struct ResidentEnvironment {
  std::shared_ptr<const DeviceImage> panorama;
  std::shared_ptr<const DeviceImage> atlas;
  std::array<Vec4, environment_level_count> levels;  ///< Each one's first texel and extent.
};

/// Keeps a copy of each asset on the device, by its address and version. A new version replaces the
/// old, and what no recent list has drawn is freed. Results are good until the list is finished.
class ResourceCache {
 public:
  ResourceCache(const Device& device, Memory& memory) : device_(device), memory_(memory) {}

  void begin_list(FrameSlot& slot);
  /// The device must be idle for these. The first keeps samples, which cannot be uploaded again.
  void drop_assets();
  void clear() { entries_.clear(); }

  [[nodiscard]] ResidentGeometry of(const CookedGeometry& geometry);
  [[nodiscard]] const ResidentBlock& of(const InstanceBlock& block);
  [[nodiscard]] VkDeviceAddress of(const PlantRun& run);
  /// The colours and then the distances of the whole target.
  [[nodiscard]] Slice of(const KeptSamples& kept, int samples);

  // (resident_images.cpp)
  /// Null gives a white one.
  [[nodiscard]] VkImageView of(const CookedTexture* texture);
  [[nodiscard]] const ResidentEnvironment& of(const CookedEnvironment& environment);
  [[nodiscard]] VkImageView reflectance_table();

  /// Since the list began.
  [[nodiscard]] std::uint64_t uploaded_bytes() const { return uploaded_bytes_; }
  [[nodiscard]] std::size_t count() const { return entries_.size(); }

 private:
  enum class Kind : std::uint8_t {
    array,
    posed_array,
    block,
    samples,
    texture,
    environment,
    table
  };
  using Key = std::pair<const void*, Kind>;
  using Thing = std::shared_ptr<const void>;

  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return std::hash<const void*>()(key.first) + static_cast<std::size_t>(key.second);
    }
  };
  struct Entry {
    Thing thing;
    std::uint64_t version = 0;
    std::uint64_t last_use = 0;
    bool is_awaited = false;  ///< Samples that a later pass of the frame will draw over.
  };

  template <class Value>
  const Value& find(const Key& key, std::uint64_t version, FunctionRef<Thing()> make) {
    return *static_cast<const Value*>(find_thing(key, version, make));
  }
  const void* find_thing(const Key& key, std::uint64_t version, FunctionRef<Thing()> make);
  Slice array(Bytes bytes, std::uint64_t version, Kind kind = Kind::array);
  std::shared_ptr<const Slice> upload(Bytes bytes);
  void copy(VkCommandBuffer commands, Bytes bytes, const Slice& into);
  /// The pieces say where in `texels` they are.
  std::shared_ptr<const DeviceImage> upload(const ImageShape& shape, Bytes texels,
                                            std::vector<VkBufferImageCopy> pieces);

  const Device& device_;
  Memory& memory_;
  FrameSlot* slot_ = nullptr;
  std::unordered_map<Key, Entry, KeyHash> entries_;
  std::uint64_t list_count_ = 0;
  std::uint64_t uploaded_bytes_ = 0;
};

}  // namespace spinney::vulkan
