#include "render/vulkan/frame_slot.hpp"

#include <algorithm>

#include "assets/material_maps.hpp"

namespace spinney::vulkan {

class FrameSlot::SlotFence final : public Fence {
 public:
  explicit SlotFence(FrameSlot* owner) : slot(owner) {}

  void wait() override {
    if (slot != nullptr) slot->finish();
    if (failure) std::rethrow_exception(failure);
  }

  FrameSlot* slot;
  std::exception_ptr failure;
};

FrameSlot::FrameSlot(Device& device, Memory& memory)
    : device_(device),
      memory_(memory),
      pool_(device.make(
          device.vkCreateCommandPool, device.vkDestroyCommandPool,
          VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                  VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, device.queue_family})),
      fence_(device.make(device.vkCreateFence, device.vkDestroyFence,
                         blank<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO))) {
  const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                            pool_.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                            count_of(buffers_)};
  check(device.vkAllocateCommandBuffers(device.handle, &info, buffers_.data()), "set up drawing");
}

void FrameSlot::begin() {
  finish();
  check(device_.vkResetCommandPool(device_.handle, pool_.get(), 0), "begin a frame");
  for (const Owned<VkDescriptorPool>& pool : set_pools_) {
    device_.vkResetDescriptorPool(device_.handle, pool.get(), 0);
  }
  set_count_ = 0;
  if (!page_holders_[1]) {
    page_holders_ = {memory_.make_buffer(Place::upload, 1),
                     memory_.make_buffer(Place::download, 1)};
  }
  const VkCommandBufferBeginInfo once = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, nullptr};
  for (VkCommandBuffer buffer : buffers_) {
    check(device_.vkBeginCommandBuffer(buffer, &once), "begin a frame");
  }
  barrier(commands());
}

void FrameSlot::barrier(VkCommandBuffer buffer) const {
  const VkMemoryBarrier all = {
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  device_.vkCmdPipelineBarrier(buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0,
                               1, &all, 0, nullptr, 0, nullptr);
}

std::shared_ptr<Fence> FrameSlot::submit() {
  barrier(commands());
  for (VkCommandBuffer buffer : buffers_) {
    check(device_.vkEndCommandBuffer(buffer), "record a frame");
  }
  device_.throw_any_message();
  auto info = blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  info.commandBufferCount = count_of(buffers_);
  info.pCommandBuffers = buffers_.data();
  check(device_.vkResetFences(device_.handle, 1, &fence_.get()), "submit a frame");
  check(device_.vkQueueSubmit(device_.queue, 1, &info, fence_.get()), "submit a frame");
  return delivery_ = std::make_shared<SlotFence>(this);
}

void FrameSlot::finish() {
  if (!delivery_) return;
  try {
    check(device_.vkWaitForFences(device_.handle, 1, &fence_.get(), VK_TRUE, UINT64_MAX),
          "draw a frame");
    device_.throw_any_message();
    for (const std::function<void()>& step : last_steps_) step();
  } catch (...) {
    delivery_->failure = std::current_exception();
  }
  std::exchange(delivery_, nullptr)->slot = nullptr;
  abandon();
}

void FrameSlot::abandon() {
  last_steps_.clear();
  kept_.clear();
}

Slice FrameSlot::scratch(Place place, VkDeviceSize size) {
  constexpr VkDeviceSize alignment = 256;  // The most that any descriptor may ask for.
  const std::shared_ptr<const Slice> slice =
      memory_.make_buffer(place, (size + alignment - 1) / alignment * alignment, alignment);
  keep(slice);
  return slice->part(0, size);
}

Slice FrameSlot::write(Bytes bytes) {
  const Slice slice = scratch(Place::upload, std::max<VkDeviceSize>(bytes.size(), 16));
  std::ranges::copy(bytes, slice.bytes);
  return slice;
}

VkDescriptorSet FrameSlot::make_set(VkDescriptorSetLayout layout) {
  constexpr std::uint32_t sets_a_pool = 256;
  if (set_count_ / sets_a_pool == set_pools_.size()) {
    const auto sizes = std::to_array<VkDescriptorPoolSize>(
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets_a_pool},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2 * sets_a_pool},
         {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, std::uint32_t{map_slot_count} * sets_a_pool}});
    set_pools_.push_back(device_.make(
        device_.vkCreateDescriptorPool, device_.vkDestroyDescriptorPool,
        VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0,
                                   sets_a_pool, count_of(sizes), sizes.data()}));
  }
  const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                            set_pools_[set_count_++ / sets_a_pool].get(), 1,
                                            &layout};
  VkDescriptorSet set{};
  check(device_.vkAllocateDescriptorSets(device_.handle, &info, &set), "bind a material");
  return set;
}

}  // namespace spinney::vulkan
