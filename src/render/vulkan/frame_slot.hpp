#pragma once

#include <array>
#include <functional>
#include <span>

#include "core/bytes.hpp"
#include "render/list/renderer.hpp"
#include "render/vulkan/memory.hpp"

namespace spinney::vulkan {

/// All that one list takes while the device works on it. There are two, so that the next list can
/// be recorded meanwhile.
class FrameSlot {
 public:
  FrameSlot(Device& device, Memory& memory);

  /// Finishes the list before, and starts recording.
  void begin();
  /// The slot must outlive the result's `wait`, or be finished before it goes.
  [[nodiscard]] std::shared_ptr<Fence> submit();
  /// Waits for the device, and hands over the pictures.
  void finish();
  /// After an error in recording.
  void abandon();
  [[nodiscard]] bool is_in_flight() const { return delivery_ != nullptr; }

  /// Uploads are recorded apart, since a pass finds out what it needs only as it is recorded.
  [[nodiscard]] VkCommandBuffer uploads() const { return buffers_[0]; }
  [[nodiscard]] VkCommandBuffer commands() const { return buffers_[1]; }
  /// Makes all that is recorded after it wait for all before it.
  void barrier(VkCommandBuffer buffer) const;

  // These last as long as the list.
  [[nodiscard]] Slice scratch(Place place, VkDeviceSize size);
  [[nodiscard]] Slice write(Bytes bytes);
  template <class Value>
  [[nodiscard]] Slice write_all(const std::vector<Value>& values) {
    return write(std::as_bytes(std::span(values)));
  }
  template <class Value>
  [[nodiscard]] Slice write_one(const Value& value) {
    return write(std::as_bytes(std::span(&value, 1)));
  }
  [[nodiscard]] VkDescriptorSet make_set(VkDescriptorSetLayout layout);
  void keep(std::shared_ptr<const void> thing) { kept_.push_back(std::move(thing)); }

  /// It is called once the device has finished.
  void when_done(std::function<void()> step) { last_steps_.push_back(std::move(step)); }

 private:
  class SlotFence;

  Device& device_;
  Memory& memory_;
  Owned<VkCommandPool> pool_;
  std::array<VkCommandBuffer, 2> buffers_{};
  Owned<VkFence> fence_;
  std::vector<Owned<VkDescriptorPool>> set_pools_;
  std::size_t set_count_ = 0;
  std::vector<std::shared_ptr<const void>> kept_;
  /// They keep their pages, which would otherwise be freed and taken again for each list.
  std::array<std::shared_ptr<const Slice>, 2> page_holders_;
  std::vector<std::function<void()>> last_steps_;
  std::shared_ptr<SlotFence> delivery_;
};

}  // namespace spinney::vulkan
