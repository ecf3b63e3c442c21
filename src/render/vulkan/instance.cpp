#include "render/vulkan/instance.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "assets/material_maps.hpp"
#include "core/system/shared_library.hpp"

namespace spinney {
namespace vulkan {
namespace {

DeviceKind kind_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceKind::discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return DeviceKind::integrated;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return DeviceKind::virtual_gpu;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceKind::software;
    default: return DeviceKind::other;
  }
}

/// Of a device that has Vulkan 1.2. All else that the renderer uses is required by that.
std::string lack_of(const Api& api, VkPhysicalDevice device, const VkPhysicalDeviceLimits& limits) {
  constexpr std::uint32_t samplers = map_slot_count + 4;
  auto newer = blank<VkPhysicalDeviceVulkan12Features>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer, {}};
  api.vkGetPhysicalDeviceFeatures2(device, &features);
  VkFormatProperties depth{};
  api.vkGetPhysicalDeviceFormatProperties(device, VK_FORMAT_D32_SFLOAT, &depth);
  if (newer.bufferDeviceAddress == VK_FALSE) return "bufferDeviceAddress";
  if (features.features.fullDrawIndexUint32 == VK_FALSE) return "fullDrawIndexUint32";
  if (limits.standardSampleLocations == VK_FALSE) return "standardSampleLocations";
  if ((depth.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) == 0) {
    return "32-bit float depth";
  }
  const std::uint32_t most =
      std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages);
  return most < samplers ? fmt::format("{} samplers in a shader", samplers) : "";
}

}  // namespace

Instance::Instance(bool validate)
    : find_(reinterpret_cast<PFN_vkGetInstanceProcAddr>(
          SharedLibrary("libvulkan.so.1", "Vulkan's devices").find("vkGetInstanceProcAddr"))) {
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const std::array extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                 VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  // The layer would otherwise keep a file of the shaders that it has passed.
  const auto shader_cache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
  const VkValidationFeaturesEXT checks = {
      VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronisation, 1, &shader_cache};
  const VkApplicationInfo program = {
      VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, nullptr, 0, "Spinney", 0, VK_API_VERSION_1_2};
  auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &program;
  if (validate) {
    info = {info.sType, &checks, 0, &program, 1, &layer, count_of(extensions), extensions.data()};
  }
  check(reinterpret_cast<PFN_vkCreateInstance>(find_(nullptr, "vkCreateInstance"))(&info, nullptr,
                                                                                   &handle_),
        "start");

#define SPINNEY_LOAD(name) vk##name = reinterpret_cast<PFN_vk##name>(find_(handle_, "vk" #name));
  SPINNEY_VULKAN_FUNCTIONS(SPINNEY_LOAD)
#undef SPINNEY_LOAD
  if (!validate) return;
  const VkDebugUtilsMessengerCreateInfoEXT listener = {
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      nullptr,
      0,
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
          VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      take_message,
      this};
  check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(find_(
            handle_, "vkCreateDebugUtilsMessengerEXT"))(handle_, &listener, nullptr, &messenger_),
        "listen to the validation layer");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        find_(handle_, "vkDestroyDebugUtilsMessengerEXT"))(handle_, messenger_, nullptr);
  }
  vkDestroyInstance(handle_, nullptr);
  if (message_.empty()) return;
  // It is about how things were destroyed, and there is no call left to throw it from.
  std::fputs(("Vulkan: " + message_ + '\n').c_str(), stderr);
  std::abort();
}

VkBool32 Instance::take_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                VkDebugUtilsMessageTypeFlagsEXT,
                                const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
  Instance& self = *static_cast<Instance*>(instance);
  const std::scoped_lock lock(self.message_lock_);
  if (self.message_.empty()) {
    const char* rule = data->pMessageIdName != nullptr ? data->pMessageIdName : "validation";
    self.message_ = fmt::format("{}: {}", rule, data->pMessage);
  }
  return VK_FALSE;
}

void Instance::throw_any_message() {
  const std::scoped_lock lock(message_lock_);
  if (!message_.empty()) fail(ErrorKind::device, "Vulkan: {}", std::exchange(message_, {}));
}

Candidate Instance::examine(VkPhysicalDevice device) const {
  auto driver =
      blank<VkPhysicalDeviceDriverProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver, {}};
  vkGetPhysicalDeviceProperties(device, &all.properties);
  Candidate candidate = {
      {all.properties.deviceName, "", kind_of(all.properties.deviceType), 0, "Vulkan 1.2"}, device};
  VulkanDevice& description = candidate.description;
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      description.memory_bytes = std::max(description.memory_bytes, heap.size);
    }
  }
  if (all.properties.apiVersion < VK_API_VERSION_1_2) return candidate;

  vkGetPhysicalDeviceProperties2(device, &all);
  description.driver = fmt::format("{} {}", driver.driverName, driver.driverInfo);
  description.lack = lack_of(*this, device, all.properties.limits);
  const auto families =
      enumerate<VkQueueFamilyProperties>([&](std::uint32_t* count, VkQueueFamilyProperties* list) {
        vkGetPhysicalDeviceQueueFamilyProperties(device, count, list);
      });
  const auto family = std::ranges::find_if(families, [](const VkQueueFamilyProperties& one) {
    return (one.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 &&
           (one.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  if (family == families.end()) description.lack = "a graphics queue";
  candidate.queue_family = static_cast<std::uint32_t>(family - families.begin());
  return candidate;
}

std::vector<Candidate> Instance::candidates() const {
  std::vector<Candidate> sorted;
  const auto rank_of = [](const Candidate& one) {
    return std::pair(!one.description.lack.empty(), one.description.kind);
  };
  for (VkPhysicalDevice device :
       enumerate<VkPhysicalDevice>([&](std::uint32_t* count, VkPhysicalDevice* list) {
         // With drivers but no devices it fails, which is to count as an empty list.
         vkEnumeratePhysicalDevices(handle_, count, list);
       })) {
    const Candidate candidate = examine(device);
    sorted.insert(std::ranges::upper_bound(sorted, rank_of(candidate), {}, rank_of), candidate);
  }
  return sorted;
}

}  // namespace vulkan

std::vector<VulkanDevice> list_vulkan_devices() {
  std::vector<VulkanDevice> devices;
  for (const vulkan::Candidate& candidate : vulkan::Instance(false).candidates()) {
    devices.push_back(candidate.description);
  }
  return devices;
}

}  // namespace spinney
