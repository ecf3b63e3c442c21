#pragma once

#include <array>
#include <map>

#include "render/vulkan/memory.hpp"
#include "spinney/assets/material.hpp"

namespace spinney::vulkan {

/// What a pass draws into. Each has a depth attachment, after any others.
enum class AttachmentLayout : std::uint8_t { one_sample, four_samples, surfaces, shadow_atlas };

[[nodiscard]] std::vector<ImageShape> attachments_of(AttachmentLayout target_layout, Size size);

inline constexpr VkShaderStageFlags all_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

/// The objects that say how shaders meet their data, and that never change.
class Layouts {
 public:
  explicit Layouts(const Device& device);

  [[nodiscard]] VkRenderPass render_pass(AttachmentLayout target_layout) const {
    return render_passes_[static_cast<std::size_t>(target_layout)].get();
  }
  [[nodiscard]] VkSampler sampler(const Sampler& wanted);

  Owned<VkDescriptorSetLayout> pass_set;
  Owned<VkDescriptorSetLayout> material_set;
  Owned<VkDescriptorSetLayout> attachment_set;
  Owned<VkPipelineLayout> drawing;    ///< A pass and a material.
  Owned<VkPipelineLayout> computing;  ///< A pass and its attachments.

 private:
  const Device& device_;
  std::array<Owned<VkRenderPass>, 4> render_passes_;
  std::map<std::tuple<Wrap, Wrap, Filter, Filter, MipFilter>, Owned<VkSampler>> samplers_;
};

}  // namespace spinney::vulkan
