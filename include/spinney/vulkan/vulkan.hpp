#pragma once

#include <vector>

#include "spinney/render/backend.hpp"

// Link spinney::vulkan for these. Vulkan's loader is opened when one is first called, so a program
// starts without it.

namespace spinney {

/// The best first: those that can be used, by their kind. Throws if there is no loader or driver.
[[nodiscard]] std::vector<VulkanDevice> list_vulkan_devices();

/// For `EngineOptions::backend`. Each engine opens the device for itself, and throws if it cannot.
/// Drawing throws if memory runs out, and the engine can go on. After a lost device it cannot.
[[nodiscard]] Backend vulkan_backend(const VulkanOptions& options = {});

}  // namespace spinney
