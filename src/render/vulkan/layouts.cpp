#include "render/vulkan/layouts.hpp"

#include "render/vulkan/shader_data.hpp"

namespace spinney::vulkan {
namespace {

constexpr VkDescriptorType picture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

Owned<VkDescriptorSetLayout> make_set_layout(const Device& device,
                                             std::initializer_list<VkDescriptorPoolSize> types) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const auto [type, count] : types) {
    bindings.push_back({count_of(bindings), type, count, all_stages, nullptr});
  }
  return device.make(
      device.vkCreateDescriptorSetLayout, device.vkDestroyDescriptorSetLayout,
      VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                      0, count_of(bindings), bindings.data()});
}

Owned<VkPipelineLayout> make_layout(const Device& device,
                                    const std::array<VkDescriptorSetLayout, 2>& sets) {
  const VkPushConstantRange constants = {all_stages, 0,
                                         std::max(sizeof(DrawData), sizeof(StepData))};
  return device.make(
      device.vkCreatePipelineLayout, device.vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                 count_of(sets), sets.data(), 1, &constants});
}

/// It clears its attachments, and leaves them ready to be sampled or copied.
Owned<VkRenderPass> make_render_pass(const Device& device, AttachmentLayout target_layout) {
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkAttachmentReference> references;
  for (const ImageShape& shape : attachments_of(target_layout, {})) {
    const bool is_copied = (shape.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
    references.push_back({count_of(attachments), VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL});
    attachments.push_back(
        {0, shape.format, shape.samples == 1 ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT,
         VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         VK_ATTACHMENT_STORE_OP_DONT_CARE, VK_IMAGE_LAYOUT_UNDEFINED,
         is_copied ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
                   : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
  }
  references.back().layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  VkSubpassDescription subpass{};
  subpass.colorAttachmentCount = count_of(references) - 1;
  subpass.pColorAttachments = references.data();
  subpass.pDepthStencilAttachment = &references.back();

  constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  constexpr VkPipelineStageFlags any = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  constexpr VkAccessFlags use = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const auto order = std::to_array<VkSubpassDependency>(
      {{VK_SUBPASS_EXTERNAL, 0, any, drawing, VK_ACCESS_MEMORY_WRITE_BIT, use, 0},
       {0, VK_SUBPASS_EXTERNAL, drawing, any, VK_ACCESS_MEMORY_WRITE_BIT, use, 0}});
  return device.make(device.vkCreateRenderPass, device.vkDestroyRenderPass,
                     VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0,
                                            count_of(attachments), attachments.data(), 1, &subpass,
                                            count_of(order), order.data()});
}

}  // namespace

std::vector<ImageShape> attachments_of(AttachmentLayout target_layout, Size size) {
  constexpr VkImageUsageFlags sampled =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  constexpr VkImageUsageFlags copied =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  const int samples = target_layout == AttachmentLayout::four_samples ? 4 : 1;
  const ImageShape depth = {
      VK_FORMAT_D32_SFLOAT, size,
      VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, samples};
  if (target_layout == AttachmentLayout::shadow_atlas) return {depth};
  if (target_layout == AttachmentLayout::surfaces) {
    return {
        {VK_FORMAT_R32G32B32A32_SFLOAT, size, copied}, {VK_FORMAT_R32_UINT, size, copied}, depth};
  }
  return {{VK_FORMAT_R16G16B16A16_SFLOAT, size, sampled, samples},
          {VK_FORMAT_R16G16_SFLOAT, size, sampled, samples},
          depth};
}

Layouts::Layouts(const Device& device)
    : pass_set(make_set_layout(device, {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                        {picture, 1},
                                        {picture, 1},
                                        {picture, 1},
                                        {picture, 1}})),
      material_set(make_set_layout(
          device, {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {picture, map_slot_count}})),
      attachment_set(make_set_layout(device, {{picture, 1}, {picture, 1}, {picture, 1}})),
      drawing(make_layout(device, {pass_set.get(), material_set.get()})),
      computing(make_layout(device, {pass_set.get(), attachment_set.get()})),
      device_(device) {
  for (std::size_t i = 0; i < render_passes_.size(); ++i) {
    render_passes_[i] = make_render_pass(device, static_cast<AttachmentLayout>(i));
  }
}

VkSampler Layouts::sampler(const Sampler& wanted) {
  Owned<VkSampler>& made =
      samplers_[{wanted.wrap_u, wanted.wrap_v, wanted.magnify, wanted.minify, wanted.mips}];
  if (made.get() != VK_NULL_HANDLE) return made.get();
  constexpr std::array wraps = {VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  auto info = blank<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
  info.magFilter = wanted.magnify == Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  info.minFilter = wanted.minify == Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  info.mipmapMode = wanted.mips == MipFilter::linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                     : VK_SAMPLER_MIPMAP_MODE_NEAREST;
  info.addressModeU = wraps[static_cast<std::size_t>(wanted.wrap_u)];
  info.addressModeV = wraps[static_cast<std::size_t>(wanted.wrap_v)];
  info.maxLod = wanted.mips == MipFilter::none
                    ? 0.25f
                    : VK_LOD_CLAMP_NONE;  // It rounds to level 0, but still minifies.
  made = device_.make(device_.vkCreateSampler, device_.vkDestroySampler, info);
  return made.get();
}

}  // namespace spinney::vulkan
