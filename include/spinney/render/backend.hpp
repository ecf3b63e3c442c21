#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "spinney/core/name_or_index.hpp"

namespace spinney {

namespace detail {
struct RendererMaker;
}

/// Which renderer an `Engine` draws with: by default the CPU's. `vulkan_backend` gives the other.
class Backend {
 public:
  Backend() = default;

 private:
  friend struct detail::RendererMaker;
  std::shared_ptr<const detail::RendererMaker> maker_;
};

enum class DeviceKind : std::uint8_t { discrete, integrated, virtual_gpu, other, software };

struct VulkanDevice {
  std::string name;
  std::string driver;
  DeviceKind kind = DeviceKind::other;
  std::uint64_t memory_bytes = 0;
  std::string lack{};  ///< What it would need to be used. Empty if it can be.
};

struct VulkanOptions {
  /// A part of its name in any letter case, or its place in the list. Without it, the first.
  std::optional<NameOrIndex> device{};
  /// Runs Khronos's validation layer, with its checks of synchronisation. Any message is thrown,
  /// or aborts the program if it comes while the engine is being destroyed.
  bool validate = false;
  /// The most of the device's memory to take. Past it, drawing throws as if that were full.
  std::optional<std::uint64_t> max_bytes{};
};

}  // namespace spinney
