#pragma once

#include <array>
#include <span>

#include "render/vulkan/memory.hpp"

namespace spinney::vulkan {

/// Fills the bindings of a set, in order.
class SetWriter {
 public:
  SetWriter(const Device& device, VkDescriptorSet set) : device_(device), set_(set) {}

  SetWriter& add(VkDescriptorType type, const Slice& slice);
  SetWriter& add(std::span<const VkDescriptorImageInfo> images);
  SetWriter& add(VkSampler sampler, VkImageView view) {
    return add(
        std::array{VkDescriptorImageInfo{sampler, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}});
  }

  [[nodiscard]] VkDescriptorSet set() const { return set_; }

 private:
  SetWriter& write(VkDescriptorType type, std::uint32_t count, const VkDescriptorImageInfo* images,
                   const VkDescriptorBufferInfo* buffers);

  const Device& device_;
  VkDescriptorSet set_;
  std::uint32_t binding_ = 0;
};

}  // namespace spinney::vulkan
