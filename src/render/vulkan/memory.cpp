#include "render/vulkan/memory.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "render/vulkan/free_ranges.hpp"

namespace spinney::vulkan {
namespace {

constexpr VkDeviceSize page_size = VkDeviceSize{32} << 20;

}  // namespace

struct Memory::Page {
  Place place;
  std::uint32_t type;
  FreeRanges free;
  Slice whole;
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
};

struct Memory::Allocation : Slice {
  Allocation(std::shared_ptr<Page> from, VkDeviceSize start, VkDeviceSize length)
      : Slice(from->whole.part(start, length)), page(std::move(from)) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() { page->free.give_back(offset, size); }

  std::shared_ptr<Page> page;
};

std::uint32_t Memory::memory_type(Place place, std::uint32_t allowed) const {
  const bool is_mapped = place == Place::upload || place == Place::download;
  const VkMemoryPropertyFlags needed =
      is_mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
  const VkMemoryPropertyFlags mapped_wish =
      place == Place::download ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
  const VkMemoryPropertyFlags wish =
      is_mapped ? mapped_wish : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  for (const VkMemoryPropertyFlags flags : {needed | wish, needed}) {
    for (std::uint32_t i = 0; i < device_.memory.memoryTypeCount; ++i) {
      if ((allowed >> i & 1) != 0 &&
          (device_.memory.memoryTypes[i].propertyFlags & flags) == flags) {
        return i;
      }
    }
  }
  fail(ErrorKind::device, "Vulkan: the device has no memory of a kind that is needed");
}

std::shared_ptr<Memory::Page> Memory::make_page(Place place, VkMemoryRequirements needs) {
  const VkDeviceSize size = needs.size = std::max(needs.size, page_size);
  const std::string doing =
      fmt::format("take {} MiB more than the {} in use", size >> 20, taken().first >> 20);
  if (size > max_bytes_ - taken().first) check(VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
  Owned<VkBuffer> buffer;
  if (place != Place::image) {
    auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = size;
    info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    buffer = device_.make(device_.vkCreateBuffer, device_.vkDestroyBuffer, info, doing);
    device_.vkGetBufferMemoryRequirements(device_.handle, buffer.get(), &needs);
  }
  const VkMemoryAllocateFlagsInfo addressed = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                               nullptr, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
  const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size,
                                     memory_type(place, needs.memoryTypeBits)};
  if (needs.size >
      device_.memory.memoryHeaps[device_.memory.memoryTypes[info.memoryTypeIndex].heapIndex].size) {
    check(VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
  }
  Owned<VkDeviceMemory> memory =
      device_.make(device_.vkAllocateMemory, device_.vkFreeMemory, info, doing);

  Slice whole = {buffer.get(), 0, size};
  if (place != Place::image) {
    check(device_.vkBindBufferMemory(device_.handle, buffer.get(), memory.get(), 0), doing);
    const VkBufferDeviceAddressInfo query = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                             buffer.get()};
    whole.address = device_.vkGetBufferDeviceAddress(device_.handle, &query);
  }
  if (place == Place::upload || place == Place::download) {
    void* mapped = nullptr;
    check(device_.vkMapMemory(device_.handle, memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped), doing);
    whole.bytes = static_cast<std::byte*>(mapped);
  }
  return std::make_shared<Page>(Page{place, info.memoryTypeIndex, FreeRanges(size), whole,
                                     std::move(memory), std::move(buffer)});
}

std::shared_ptr<Memory::Allocation> Memory::lease(Place place, const VkMemoryRequirements& needs) {
  for (const std::weak_ptr<Page>& weak : pages_) {
    std::shared_ptr<Page> page = weak.lock();
    if (!page || page->place != place || (needs.memoryTypeBits >> page->type & 1) == 0) continue;
    if (const std::optional<std::uint64_t> start = page->free.take(needs.size, needs.alignment)) {
      return std::make_shared<Allocation>(std::move(page), *start, needs.size);
    }
  }
  std::erase_if(pages_, [](const std::weak_ptr<Page>& weak) { return weak.expired(); });
  const std::shared_ptr<Page> page = make_page(place, needs);
  pages_.push_back(page);
  return std::make_shared<Allocation>(page, page->free.take(needs.size, 1).value_or(0), needs.size);
}

std::shared_ptr<const Slice> Memory::make_buffer(Place place, VkDeviceSize size,
                                                 VkDeviceSize alignment) {
  return lease(place, {(std::max<VkDeviceSize>(size, 1) + 15) / 16 * 16, alignment, UINT32_MAX});
}

std::shared_ptr<const DeviceImage> Memory::make_image(const ImageShape& shape) {
  const auto [width, height] =
      std::pair<std::uint32_t, std::uint32_t>(shape.size.width, shape.size.height);
  const bool is_attachment = (shape.usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0;
  const VkPhysicalDeviceLimits& limits = device_.limits;
  const std::uint32_t most = is_attachment
                                 ? std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth,
                                             limits.maxFramebufferHeight})
                                 : limits.maxImageDimension2D;
  if (std::max(width, height) > most) {
    fail(ErrorKind::device, "Vulkan: a picture of {}x{} is past the device's limit of {} a side",
         width, height, most);
  }
  const std::string doing = fmt::format("hold a picture of {}x{}", width, height);
  auto info = blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  info.imageType = VK_IMAGE_TYPE_2D;
  info.format = shape.format;
  info.extent = {width, height, 1};
  info.mipLevels = shape.levels;
  info.arrayLayers = 1;
  info.samples = shape.samples == 1 ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT;
  info.usage = shape.usage;
  const auto made = std::make_shared<DeviceImage>();
  made->image = device_.make(device_.vkCreateImage, device_.vkDestroyImage, info, doing);
  VkMemoryRequirements needs{};
  device_.vkGetImageMemoryRequirements(device_.handle, made->image.get(), &needs);
  const std::shared_ptr<Allocation> memory = lease(Place::image, needs);
  made->memory = memory;
  check(device_.vkBindImageMemory(device_.handle, made->image.get(), memory->page->memory.get(),
                                  memory->offset),
        doing);

  const VkImageAspectFlags aspect =
      shape.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      nullptr,
                                      0,
                                      made->image.get(),
                                      VK_IMAGE_VIEW_TYPE_2D,
                                      shape.format,
                                      {},
                                      {aspect, 0, shape.levels, 0, 1}};
  made->view = device_.make(device_.vkCreateImageView, device_.vkDestroyImageView, view, doing);
  return made;
}

std::pair<std::uint64_t, std::size_t> Memory::taken() const {
  std::pair<std::uint64_t, std::size_t> sum;
  for (const std::weak_ptr<Page>& weak : pages_) {
    if (const std::shared_ptr<Page> page = weak.lock()) {
      sum = {sum.first + page->whole.size, sum.second + 1};
    }
  }
  return sum;
}

}  // namespace spinney::vulkan
