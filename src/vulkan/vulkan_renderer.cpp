#include "vulkan/vulkan_renderer.hpp"

#include "vulkan/list_recorder.hpp"

namespace spinney {
namespace vulkan {

VulkanRenderer::~VulkanRenderer() { start_afresh(); }

void VulkanRenderer::start_afresh() {
  shop_.device.vkDeviceWaitIdle(shop_.device.handle);
  for (FrameSlot& slot : shop_.slots) {
    slot.finish();
    slot.abandon();
  }
  shop_.residents.drop_assets();
  shop_.attachments = {};
}

std::shared_ptr<Delivery> VulkanRenderer::submit(const DrawList& list) {
  FrameSlot& slot = shop_.slots[list_count_++ % shop_.slots.size()];
  slot.begin();
  shop_.residents.begin_list(slot);
  draw_count_ = ListRecorder(shop_, slot, list).record();
  return slot.submit();
}

std::shared_ptr<Delivery> VulkanRenderer::make_room_and_submit(const DrawList& list) {
  try {
    return submit(list);
  } catch (const OutOfMemory&) {
    start_afresh();  // What is in the way may be only what earlier lists drew.
    return submit(list);
  }
}

std::shared_ptr<Delivery> VulkanRenderer::draw(const DrawList& list) {
  try {
    return make_room_and_submit(list);
  } catch (...) {
    start_afresh();
    shop_.residents.clear();
    throw;
  }
}

}  // namespace vulkan

Backend vulkan_backend(const VulkanOptions& options) {
  return RendererMaker::seal(
      {[options](Workers&) { return std::make_unique<vulkan::VulkanRenderer>(options); }});
}

}  // namespace spinney
