#include "render/vulkan/api.hpp"

#include "core/fail.hpp"

namespace spinney::vulkan {

void check(VkResult result, std::string_view doing) {
  if (result >= VK_SUCCESS) return;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      throw OutOfMemory(fmt::format("Vulkan: there is not enough memory to {}", doing),
                        ErrorKind::device);
    case VK_ERROR_DEVICE_LOST:
      fail(ErrorKind::device, "Vulkan: the device was lost, or reset by its driver");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      fail(ErrorKind::device, "Vulkan: no driver is installed (Debian's is mesa-vulkan-drivers)");
    case VK_ERROR_LAYER_NOT_PRESENT:
      fail(ErrorKind::device,
           "Vulkan: the validation layer is not installed (vulkan-validationlayers)");
    default:
      fail(ErrorKind::device, "Vulkan: error {} in trying to {}", static_cast<int>(result), doing);
  }
}

}  // namespace spinney::vulkan
