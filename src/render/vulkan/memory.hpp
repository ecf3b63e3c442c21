#pragma once

#include <memory>

#include "render/vulkan/device.hpp"
#include "spinney/core/image.hpp"

namespace spinney::vulkan {

enum class Place : std::uint8_t {
  device,    ///< A buffer that only the device sees.
  upload,    ///< One that the host writes.
  download,  ///< One that the host reads.
  image,
};

/// A part of a buffer, for as long as its owner lives.
struct Slice {
  VkBuffer buffer{};
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  VkDeviceAddress address = 0;
  std::byte* bytes = nullptr;  ///< Null on the device.

  [[nodiscard]] Slice part(VkDeviceSize start, VkDeviceSize length) const {
    return {buffer, offset + start, length, address + start,
            bytes != nullptr ? bytes + start : nullptr};
  }
};

struct ImageShape {
  VkFormat format{};
  Size size{};
  VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  int samples = 1;
  std::uint32_t levels = 1;
};

struct DeviceImage {
  std::shared_ptr<const Slice> memory{};
  Owned<VkImage> image{};
  Owned<VkImageView> view{};
};

/// Cuts buffers and images out of a few large allocations, each of which goes with its last user.
/// It must outlive them.
class Memory {
 public:
  Memory(const Device& device, std::uint64_t max_bytes) : device_(device), max_bytes_(max_bytes) {}

  [[nodiscard]] std::shared_ptr<const Slice> make_buffer(Place place, VkDeviceSize size,
                                                         VkDeviceSize alignment = 16);
  [[nodiscard]] std::shared_ptr<const DeviceImage> make_image(const ImageShape& shape);

  /// Of all pages, and how many there are.
  [[nodiscard]] std::pair<std::uint64_t, std::size_t> taken() const;

 private:
  struct Page;
  struct Allocation;

  [[nodiscard]] std::shared_ptr<Allocation> lease(Place place, const VkMemoryRequirements& needs);
  [[nodiscard]] std::shared_ptr<Page> make_page(Place place, VkMemoryRequirements needs);
  [[nodiscard]] std::uint32_t memory_type(Place place, std::uint32_t allowed) const;

  const Device& device_;
  std::uint64_t max_bytes_;
  std::vector<std::weak_ptr<Page>> pages_;
};

}  // namespace spinney::vulkan
