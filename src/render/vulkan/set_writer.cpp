#include "render/vulkan/set_writer.hpp"

namespace spinney::vulkan {

SetWriter& SetWriter::add(VkDescriptorType type, const Slice& slice) {
  const VkDescriptorBufferInfo info = {slice.buffer, slice.offset, slice.size};
  return write(type, 1, nullptr, &info);
}

SetWriter& SetWriter::add(std::span<const VkDescriptorImageInfo> images) {
  return write(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, count_of(images), images.data(), nullptr);
}

SetWriter& SetWriter::write(VkDescriptorType type, std::uint32_t count,
                            const VkDescriptorImageInfo* images,
                            const VkDescriptorBufferInfo* buffers) {
  const VkWriteDescriptorSet info = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     set_,
                                     binding_++,
                                     0,
                                     count,
                                     type,
                                     images,
                                     buffers,
                                     nullptr};
  device_.vkUpdateDescriptorSets(device_.handle, 1, &info, 0, nullptr);
  return *this;
}

}  // namespace spinney::vulkan
