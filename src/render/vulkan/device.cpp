#include "render/vulkan/device.hpp"

#include "core/choose.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"

namespace spinney::vulkan {
namespace {

Candidate choose(const std::vector<Candidate>& candidates, const NameOrIndex& wanted) {
  if (candidates.empty()) fail(ErrorKind::device, "Vulkan: there is no device");
  std::vector<std::string> names;
  std::optional<std::size_t> named;
  const std::string part = to_lower(wanted.text());
  // A longer number is a part of a name, as in "4090".
  const bool is_name = part.size() > 2 || part.find_first_not_of("0123456789") != std::string::npos;
  for (const Candidate& candidate : candidates) {
    const std::string& name = candidate.description.name;
    if (!named && is_name && to_lower(name).find(part) != std::string::npos) named = names.size();
    names.push_back(name);
  }
  const Candidate& chosen =
      candidates[named ? *named
                       : with_place("Vulkan", [&] { return choose(wanted, names, "device"); })];
  if (!chosen.description.lack.empty()) {
    fail(ErrorKind::device, "Vulkan: {} lacks {}", chosen.description.name,
         chosen.description.lack);
  }
  return chosen;
}

}  // namespace

Device::Device(const VulkanOptions& options) : Instance(options.validate) {
  const Candidate chosen = choose(candidates(), options.device.value_or(0));
  queue_family = chosen.queue_family;
  if (!options.device && chosen.description.kind == DeviceKind::software) {
    warnings.push_back(one_line(fmt::format(
        "Vulkan found no GPU, and draws on {}, a software device; the CPU renderer is far faster",
        chosen.description.name)));
  }
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(chosen.handle, &properties);
  limits = properties.limits;
  vkGetPhysicalDeviceMemoryProperties(chosen.handle, &memory);

  auto newer = blank<VkPhysicalDeviceVulkan12Features>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  newer.bufferDeviceAddress = VK_TRUE;
  VkPhysicalDeviceFeatures features{};
  features.fullDrawIndexUint32 = VK_TRUE;
  const float priority = 1;
  const VkDeviceQueueCreateInfo one_queue = {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family, 1, &priority};
  auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &newer;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &one_queue;
  info.pEnabledFeatures = &features;
  check(vkCreateDevice(chosen.handle, &info, nullptr, &handle), "open " + chosen.description.name);
  vkGetDeviceQueue(handle, queue_family, 0, &queue);
}

Device::~Device() { vkDestroyDevice(handle, nullptr); }

}  // namespace spinney::vulkan
