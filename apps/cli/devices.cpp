#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <spinney/vulkan/vulkan.hpp>

#include "commands.hpp"
#include "core/fail.hpp"
#include "text.hpp"

#ifndef SPINNEY_HAS_VULKAN
namespace spinney {

std::vector<VulkanDevice> list_vulkan_devices() {
  throw Error("this build has no Vulkan renderer");
}
Backend vulkan_backend(const VulkanOptions&) { throw Error("this build has no Vulkan renderer"); }

}  // namespace spinney
#endif

namespace spinney::cli {

Engine make_engine(const Request& request) {
  EngineOptions options = {.threads = request.loading.threads};
  if (!request.uses_vulkan.value_or(request.device.has_value())) return Engine(options);
  options.backend =
      vulkan_backend({request.device, std::getenv("SPINNEY_VULKAN_VALIDATE") != nullptr});
  return Engine(options);
}

void run_devices(const Request& request) {
  constexpr std::array kinds = {"discrete", "integrated", "virtual", "other", "software"};
  std::vector<std::string> lines;
  for (const VulkanDevice& device : list_vulkan_devices()) {
    const char* kind = kinds[static_cast<std::size_t>(device.kind)];
    lines.push_back(
        request.json
            ? fmt::format(
                  R"({{"name": {}, "kind": "{}", "driver": {}, "memory_bytes": {}, "lacks": {}}})",
                  to_json(device.name), kind, to_json(device.driver), device.memory_bytes,
                  device.lack.empty() ? "null" : to_json(device.lack))
            : fmt::format("{}: {}: {}, {} MiB, {}{}", lines.size(), one_line(device.name), kind,
                          device.memory_bytes >> 20, one_line(device.driver),
                          device.lack.empty() ? "" : "; it lacks " + device.lack));
  }
  if (lines.empty() && !request.json) lines.emplace_back("There is no Vulkan device.");
  print(request.json ? "{\"devices\": [" + joined(lines) + "]}\n" : joined(lines, "\n") + '\n');
}

}  // namespace spinney::cli
