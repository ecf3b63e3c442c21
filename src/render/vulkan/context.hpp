#pragma once

#include "render/vulkan/draw_plan.hpp"
#include "render/vulkan/pipelines.hpp"

namespace spinney::vulkan {

/// The images of one layout.
struct Attachments {
  Size size;
  std::vector<std::shared_ptr<const DeviceImage>> images{};
  Owned<VkFramebuffer> framebuffer{};
};

/// All that a renderer keeps from one list to the next, in the order in which it must be made.
struct Context {
  explicit Context(const VulkanOptions& options)
      : device(options), memory(device, options.max_bytes.value_or(UINT64_MAX)) {}

  Device device;
  Memory memory;
  Layouts layouts{device};
  Pipelines pipelines{device, layouts};
  ResourceCache resources{device, memory};
  /// For each layout, large enough for every pass so far. They shrink when memory runs out.
  std::array<std::shared_ptr<const Attachments>, 4> attachments;
  std::array<FrameSlot, 2> slots = {FrameSlot(device, memory), FrameSlot(device, memory)};
  DrawPlan plan;
};

}  // namespace spinney::vulkan
