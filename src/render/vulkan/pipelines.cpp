#include "render/vulkan/pipelines.hpp"

#include "render/vulkan/resource_cache.hpp"
#include "render/vulkan/shader_data.hpp"

namespace spinney::vulkan {
namespace {

/// Each vertex array has the binding of its number, and the references come after them.
struct VertexInput {
  explicit VertexInput(const PipelineKey& key) {
    constexpr std::array widths = std::to_array(glsl::vertex_widths);
    constexpr std::array formats = {VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
                                    VK_FORMAT_R32G32B32A32_SFLOAT};
    for (std::uint32_t i = 0; i < widths.size() && key.vertex == Shader::triangle; ++i) {
      const bool is_used = i == position_array || (key.features >> (i - 1) & 1) != 0;
      bindings.push_back({i, is_used ? 4 * widths[i] : 0, VK_VERTEX_INPUT_RATE_VERTEX});
      attributes.push_back({i, i, is_used ? formats[widths[i] - 2] : VK_FORMAT_R32_SFLOAT, 0});
    }
    if (key.vertex == Shader::whole_view) return;
    bindings.push_back({vertex_array_count, sizeof(Reference), VK_VERTEX_INPUT_RATE_INSTANCE});
    attributes.push_back({vertex_array_count, vertex_array_count, VK_FORMAT_R32G32B32A32_UINT, 0});
    attributes.push_back({vertex_array_count + 1, vertex_array_count, VK_FORMAT_R32G32B32A32_UINT,
                          offsetof(Reference, dissolve)});
  }

  [[nodiscard]] VkPipelineVertexInputStateCreateInfo info() const {
    return {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            nullptr,
            0,
            count_of(bindings),
            bindings.data(),
            count_of(attributes),
            attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

VkPipelineRasterizationStateCreateInfo rasterization_of(const PipelineKey& key) {
  constexpr auto culled = std::to_array<VkCullModeFlags>(
      {VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT, VK_CULL_MODE_NONE});
  auto info = blank<VkPipelineRasterizationStateCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
  info.cullMode = culled[static_cast<std::size_t>(key.side)];
  info.frontFace = key.is_mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
  info.lineWidth = 1;
  return info;
}

/// Depth is reversed, and what is drawn later wins a tie.
VkPipelineDepthStencilStateCreateInfo depth_test_of(const PipelineKey& key) {
  auto info = blank<VkPipelineDepthStencilStateCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
  info.depthTestEnable = key.fragment != Shader::background ? VK_TRUE : VK_FALSE;
  info.depthWriteEnable = (key.features & is_blended) == 0 ? VK_TRUE : VK_FALSE;
  info.depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL;
  return info;
}

VkPipelineColorBlendAttachmentState blend_of(const PipelineKey& key) {
  constexpr VkColorComponentFlags rgba = 15;
  VkPipelineColorBlendAttachmentState state = {
      (key.features & is_blended) != 0 ? VK_TRUE : VK_FALSE,
      VK_BLEND_FACTOR_ONE,
      VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      VK_BLEND_OP_ADD,
      VK_BLEND_FACTOR_ONE,
      VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      VK_BLEND_OP_ADD,
      key.fragment == Shader::load_depth ? 0 : rgba};
  if ((key.features & multiplies) != 0) {
    state.srcColorBlendFactor = VK_BLEND_FACTOR_ZERO;
    state.dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR;
  } else if ((key.features & subtracts) != 0) {
    state.dstColorBlendFactor = VK_BLEND_FACTOR_ONE;
    state.colorBlendOp =
        (key.features & stops_at_black) != 0 ? VK_BLEND_OP_MAX : VK_BLEND_OP_REVERSE_SUBTRACT;
  }
  return state;
}

}  // namespace

VkPipelineShaderStageCreateInfo Pipelines::stage(VkShaderStageFlagBits kind, Shader shader,
                                                 const VkSpecializationInfo* constants) {
  Owned<VkShaderModule>& module = modules_[shader];
  if (module.get() == VK_NULL_HANDLE) {
    const std::span code = code_of(shader);
    module = device_.make(device_.vkCreateShaderModule, device_.vkDestroyShaderModule,
                          VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                   nullptr, 0, code.size_bytes(), code.data()});
  }
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          nullptr,
          0,
          kind,
          module.get(),
          "main",
          constants};
}

VkPipeline Pipelines::make(const PipelineKey& key) {
  const std::array values = {key.features, key.maps};
  const auto places = std::to_array<VkSpecializationMapEntry>({{0, 0, 4}, {1, 4, 4}});
  const VkSpecializationInfo constants = {count_of(places), places.data(), sizeof values,
                                          values.data()};
  std::vector stages = {stage(VK_SHADER_STAGE_VERTEX_BIT, key.vertex, &constants)};
  if (key.fragment != Shader::none) {
    stages.push_back(stage(VK_SHADER_STAGE_FRAGMENT_BIT, key.fragment, &constants));
  }

  const VertexInput input(key);
  const VkPipelineVertexInputStateCreateInfo vertices = input.info();
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
      VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_FALSE};
  const VkPipelineViewportStateCreateInfo viewport = {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1, nullptr};
  const VkPipelineRasterizationStateCreateInfo rasterization = rasterization_of(key);
  auto samples = blank<VkPipelineMultisampleStateCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
  samples.rasterizationSamples = key.target_layout == AttachmentLayout::four_samples
                                     ? VK_SAMPLE_COUNT_4_BIT
                                     : VK_SAMPLE_COUNT_1_BIT;
  const VkPipelineDepthStencilStateCreateInfo depth = depth_test_of(key);
  const std::array blends = {blend_of(key), blend_of(key)};
  auto blending = blank<VkPipelineColorBlendStateCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
  blending.attachmentCount =
      key.target_layout == AttachmentLayout::shadow_atlas ? 0 : count_of(blends);
  blending.pAttachments = blends.data();
  const std::array changing = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic = {
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, count_of(changing),
      changing.data()};

  const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             nullptr,
                                             0,
                                             count_of(stages),
                                             stages.data(),
                                             &vertices,
                                             &assembly,
                                             nullptr,
                                             &viewport,
                                             &rasterization,
                                             &samples,
                                             &depth,
                                             &blending,
                                             &dynamic,
                                             layouts_.drawing.get(),
                                             layouts_.render_pass(key.target_layout),
                                             0,
                                             VK_NULL_HANDLE,
                                             0};
  VkPipeline pipeline{};
  check(device_.vkCreateGraphicsPipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr,
                                          &pipeline),
        "compile a material");
  return pipeline;
}

VkPipeline Pipelines::graphics(const PipelineKey& key) {
  Owned<VkPipeline>& made = graphics_[key];
  if (made.get() == VK_NULL_HANDLE) made = {device_.handle, make(key), device_.vkDestroyPipeline};
  return made.get();
}

VkPipeline Pipelines::compute(Shader shader) {
  Owned<VkPipeline>& made = compute_[shader];
  if (made.get() != VK_NULL_HANDLE) return made.get();
  const VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            stage(VK_SHADER_STAGE_COMPUTE_BIT, shader, nullptr),
                                            layouts_.computing.get(),
                                            VK_NULL_HANDLE,
                                            0};
  VkPipeline pipeline{};
  check(device_.vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr,
                                         &pipeline),
        "compile a shader");
  made = {device_.handle, pipeline, device_.vkDestroyPipeline};
  return pipeline;
}

}  // namespace spinney::vulkan
