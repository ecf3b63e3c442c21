#include "render/vulkan/vulkan_renderer.hpp"

#include "render/vulkan/list_recorder.hpp"

namespace spinney {
namespace vulkan {

VulkanRenderer::~VulkanRenderer() { start_afresh(); }

void VulkanRenderer::start_afresh() {
  context_.device.vkDeviceWaitIdle(context_.device.handle);
  for (FrameSlot& slot : context_.slots) {
    slot.finish();
    slot.abandon();
  }
  context_.resources.drop_assets();
  context_.attachments = {};
}

std::shared_ptr<Fence> VulkanRenderer::submit(const DrawList& list) {
  FrameSlot& slot = context_.slots[list_count_++ % context_.slots.size()];
  slot.begin();
  context_.resources.begin_list(slot);
  draw_count_ = ListRecorder(context_, slot, list).record();
  return slot.submit();
}

std::shared_ptr<Fence> VulkanRenderer::make_room_and_submit(const DrawList& list) {
  try {
    return submit(list);
  } catch (const OutOfMemory&) {
    start_afresh();  // What is in the way may be only what earlier lists drew.
    return submit(list);
  }
}

std::shared_ptr<Fence> VulkanRenderer::draw(const DrawList& list) {
  try {
    return make_room_and_submit(list);
  } catch (...) {
    start_afresh();
    context_.resources.clear();
    throw;
  }
}

}  // namespace vulkan

Backend vulkan_backend(const VulkanOptions& options) {
  return RendererMaker::seal(
      {[options](Workers&) { return std::make_unique<vulkan::VulkanRenderer>(options); }});
}

}  // namespace spinney
