#pragma once

#include "render/vulkan/layouts.hpp"
#include "render/vulkan/shaders.hpp"

namespace spinney::vulkan {

struct PipelineKey {
  AttachmentLayout target_layout = AttachmentLayout::one_sample;
  Shader vertex = Shader::whole_view;
  Shader fragment = Shader::none;
  Side side = Side::both;
  bool is_mirrored = false;
  std::uint32_t features = 0;
  std::uint32_t maps = 0;

  auto operator<=>(const PipelineKey&) const = default;
};

/// Makes each pipeline when it is first used. Its shaders are specialised, so that a material pays
/// only for the maps and layers that it has.
class Pipelines {
 public:
  Pipelines(const Device& device, const Layouts& layouts) : device_(device), layouts_(layouts) {}

  [[nodiscard]] VkPipeline graphics(const PipelineKey& key);
  [[nodiscard]] VkPipeline compute(Shader shader);

 private:
  [[nodiscard]] VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, Shader shader,
                                                      const VkSpecializationInfo* constants);
  [[nodiscard]] VkPipeline make(const PipelineKey& key);

  const Device& device_;
  const Layouts& layouts_;
  std::map<Shader, Owned<VkShaderModule>> modules_;
  std::map<PipelineKey, Owned<VkPipeline>> graphics_;
  std::map<Shader, Owned<VkPipeline>> compute_;
};

}  // namespace spinney::vulkan
