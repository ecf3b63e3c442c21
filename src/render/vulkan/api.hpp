#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "spinney/core/error.hpp"

namespace spinney::vulkan {

// clang-format off
#define SPINNEY_VULKAN_FUNCTIONS(F) \
  F(AllocateCommandBuffers) F(AllocateDescriptorSets) F(AllocateMemory) F(BeginCommandBuffer) \
  F(BindBufferMemory) F(BindImageMemory) F(CmdBeginRenderPass) F(CmdBindDescriptorSets) \
  F(CmdBindIndexBuffer) F(CmdBindPipeline) F(CmdBindVertexBuffers) F(CmdCopyBuffer) \
  F(CmdCopyBufferToImage) F(CmdCopyImageToBuffer) F(CmdDispatch) F(CmdDraw) F(CmdDrawIndexed) \
  F(CmdEndRenderPass) F(CmdPipelineBarrier) F(CmdPushConstants) F(CmdSetScissor) \
  F(CmdSetViewport) F(CreateBuffer) F(CreateCommandPool) F(CreateComputePipelines) \
  F(CreateDescriptorPool) F(CreateDescriptorSetLayout) F(CreateDevice) F(CreateFence) \
  F(CreateFramebuffer) F(CreateGraphicsPipelines) F(CreateImage) F(CreateImageView) \
  F(CreatePipelineLayout) F(CreateRenderPass) F(CreateSampler) F(CreateShaderModule) \
  F(DestroyBuffer) F(DestroyCommandPool) F(DestroyDescriptorPool) F(DestroyDescriptorSetLayout) \
  F(DestroyDevice) F(DestroyFence) F(DestroyFramebuffer) F(DestroyImage) F(DestroyImageView) \
  F(DestroyInstance) F(DestroyPipeline) F(DestroyPipelineLayout) F(DestroyRenderPass) \
  F(DestroySampler) F(DestroyShaderModule) F(DeviceWaitIdle) F(EndCommandBuffer) \
  F(EnumeratePhysicalDevices) F(FreeMemory) F(GetBufferDeviceAddress) \
  F(GetBufferMemoryRequirements) F(GetDeviceQueue) F(GetImageMemoryRequirements) \
  F(GetPhysicalDeviceFeatures2) F(GetPhysicalDeviceFormatProperties) \
  F(GetPhysicalDeviceMemoryProperties) F(GetPhysicalDeviceProperties) \
  F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceQueueFamilyProperties) F(MapMemory) \
  F(QueueSubmit) F(ResetCommandPool) F(ResetDescriptorPool) F(ResetFences) \
  F(UpdateDescriptorSets) F(WaitForFences)
// clang-format on

/// The functions of one instance. They are its own, so that there is no global state.
struct Api {
#define SPINNEY_DECLARE(name) PFN_vk##name vk##name = nullptr;
  SPINNEY_VULKAN_FUNCTIONS(SPINNEY_DECLARE)
#undef SPINNEY_DECLARE
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Throws for a failure, in words that say what to do about it.
void check(VkResult result, std::string_view doing);

/// A struct of zeros, but for its type.
template <class Info>
[[nodiscard]] Info blank(VkStructureType type) {
  Info info{};
  info.sType = type;
  return info;
}

template <class List>
[[nodiscard]] std::uint32_t count_of(const List& list) {
  return static_cast<std::uint32_t>(std::size(list));
}

/// Calls `query` for the count, and then for the elements.
template <class Element, class Query>
[[nodiscard]] std::vector<Element> enumerate(const Query& query) {
  std::uint32_t count = 0;
  query(&count, nullptr);
  std::vector<Element> elements(count);
  query(&count, elements.data());
  elements.resize(count);
  return elements;
}

/// One of a device's objects, which goes with its owner.
template <class Handle>
class Owned {
 public:
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept
      : device_(other.device_),
        handle_(std::exchange(other.handle_, {})),
        destroy_(other.destroy_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != Handle()) destroy_(device_, handle_, nullptr);
  }

  [[nodiscard]] const Handle& get() const { return handle_; }

 private:
  VkDevice device_{};
  Handle handle_{};
  Destroy destroy_ = nullptr;
};

}  // namespace spinney::vulkan
