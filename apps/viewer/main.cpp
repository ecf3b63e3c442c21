#include <algorithm>
#include <spinney/vulkan/vulkan.hpp>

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
        R"(there is no display to open a window on; "spinney render" draws a picture without one)",
        ErrorKind::device);
  }
  SDL_StopTextInput();  // Or an input method would take the keys.
}

/// The arguments are a job as JSON, "any" if the renderer is ours to choose, and the options that
/// decide the look.
int view(std::span<char*> arguments) {
  if (arguments.size() < 2 || arguments[0][0] != '{') {
    throw app::UsageError(R"(this program is run by "spinney view")");
  }
  auto job = std::get<RenderJob>(job_from_json(arguments[0]));
  job.loading.import_process = ImportProcess{"/proc/self/exe"};
  start_video();
  if (arguments[1] == std::string_view("any") && has_real_gpu()) {
    job.vulkan = {.validate = std::getenv("SPINNEY_VULKAN_VALIDATE") != nullptr};
  }
  Viewer(job, {arguments.begin() + 2, arguments.end()}).run();
  SDL_Quit();
  return 0;
}

}  // namespace
}  // namespace spinney::viewer

int main(int count, char** arguments) {
  return spinney::app::run_program(
      count, arguments, [&] { return spinney::viewer::view({arguments + 1, arguments + count}); });
}
