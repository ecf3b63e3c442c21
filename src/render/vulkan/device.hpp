#pragma once

#include "render/vulkan/instance.hpp"

namespace spinney::vulkan {

/// The chosen device, with one queue.
class Device : public Instance {
 public:
  explicit Device(const VulkanOptions& options);
  ~Device();

  /// `create` and `destroy` are a pair of this instance's functions.
  template <class Info, class Handle>
  [[nodiscard]] Owned<Handle> make(VkResult (*create)(VkDevice, const Info*,
                                                      const VkAllocationCallbacks*, Handle*),
                                   typename Owned<Handle>::Destroy destroy, const Info& info,
                                   std::string_view doing = "set up drawing") const {
    Handle made{};
    check(create(handle, &info, nullptr, &made), doing);
    return {handle, made, destroy};
  }

  VkDevice handle{};
  VkQueue queue{};
  std::uint32_t queue_family = 0;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<std::string> warnings;
};

}  // namespace spinney::vulkan
