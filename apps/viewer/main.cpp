#include <algorithm>
#include <spinney/vulkan/vulkan.hpp>

#include "cli/commands.hpp"
#include "viewer/viewer.hpp"

namespace spinney::viewer {
namespace {

bool has_real_gpu() {
  try {
    return std::ranges::any_of(list_vulkan_devices(), [](const VulkanDevice& device) {
      return device.kind != DeviceKind::software && device.lack.empty();
    });
  } catch (const Error&) {
    return false;
  }
}

/// Without a display, SDL would draw into a window that nobody can see.
void start_video() {
  const bool has_started = SDL_Init(SDL_INIT_VIDEO) == 0;
  const std::string_view driver = has_started ? SDL_GetCurrentVideoDriver() : "";
  if (!has_started || driver == "offscreen" || driver == "dummy") {
    throw Error(
        R"(there is no display to open a window on; "spinney render" draws a picture without one)");
  }
  SDL_StopTextInput();  // Or an input method would take the keys.
}

int view(cli::Request request) {
  if (request.command != cli::Command::view) {
    throw cli::UsageError(R"(this program is run by "spinney view")");
  }
  start_video();
  if (!request.uses_vulkan) request.uses_vulkan = request.device || has_real_gpu();
  Viewer(request).run();
  SDL_Quit();
  return 0;
}

}  // namespace
}  // namespace spinney::viewer

int main(int count, char** arguments) {
  return spinney::cli::run_program(count, arguments, spinney::viewer::view);
}
