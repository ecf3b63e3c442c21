#pragma once

#include <mutex>

#include "render/vulkan/api.hpp"
#include "spinney/vulkan/vulkan.hpp"

namespace spinney::vulkan {

struct Candidate {
  VulkanDevice description;
  VkPhysicalDevice handle{};
  std::uint32_t queue_family = 0;
};

class Instance : public Api {
 public:
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// The best first.
  [[nodiscard]] std::vector<Candidate> candidates() const;

  /// Throws the first that the validation layer has given since the last call.
  void throw_any_message();

 private:
  [[nodiscard]] Candidate examine(VkPhysicalDevice device) const;
  static VkBool32 take_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT types,
                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance);

  VkInstance handle_{};
  VkDebugUtilsMessengerEXT messenger_{};
  PFN_vkGetInstanceProcAddr find_ = nullptr;
  std::mutex message_lock_;
  std::string message_;
};

}  // namespace spinney::vulkan
