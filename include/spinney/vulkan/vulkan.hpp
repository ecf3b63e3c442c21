#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spinney/core/name_or_index.hpp"
#include "spinney/draw/backend.hpp"

// Link spinney::vulkan for these. Vulkan's loader is opened when one is first called, so a program
// starts without it.

namespace spinney {

enum class DeviceKind : std::uint8_t { discrete, integrated, virtual_gpu, other, software };

struct VulkanDevice {
  std::string name;
  std::string driver;
  DeviceKind kind = DeviceKind::other;
  std::uint64_t memory_bytes = 0;
  std::string lack{};  ///< What it would need to be used. Empty if it can be.
};

/// The best first: those that can be used, by their kind. Throws if there is no loader or driver.
[[nodiscard]] std::vector<VulkanDevice> list_vulkan_devices();

struct VulkanOptions {
  /// A part of its name in any letter case, or its place in the list. Without it, the first.
  std::optional<NameOrIndex> device{};
  /// Runs Khronos's validation layer, with its checks of synchronisation. Any message is thrown,
  /// or aborts the program if it comes while the engine is being destroyed.
  bool validate = false;
  /// The most of the device's memory to take. Past it, drawing throws as if that were full.
  std::optional<std::uint64_t> max_bytes{};
};

/// For `EngineOptions::backend`. Each engine opens the device for itself, and throws if it cannot.
/// Drawing throws if memory runs out, and the engine can go on. After a lost device it cannot.
[[nodiscard]] Backend vulkan_backend(const VulkanOptions& options = {});

}  // namespace spinney
