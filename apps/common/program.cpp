#include "common/program.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <spinney/vulkan/vulkan.hpp>

#ifndef SPINNEY_HAS_VULKAN
std::vector<spinney::VulkanDevice> spinney::list_vulkan_devices() {
  throw Error("this build has no Vulkan renderer", ErrorKind::device);
}
spinney::Backend spinney::vulkan_backend(const VulkanOptions&) {
  throw Error("this build has no Vulkan renderer", ErrorKind::device);
}
#endif

namespace spinney::app {
namespace {

constexpr auto flags = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"`CacheUse::none`", "--no-cache"},
    {"`GrowJob`", "\"spinney grow\""},
    {"`asset_root`", "--asset-root"},
    {"`blur_samples`", "--blur-samples"},
    {"`camera.aperture`", "--aperture"},
    {"`camera.distortion`", "--distortion or --fisheye"},
    {"`camera.eye`", "--eye"},
    {"`camera.focus`", "--focus"},
    {"`camera.fov`", "--fov"},
    {"`camera.intrinsics`", "--intrinsics"},
    {"`camera.name`", "--camera"},
    {"`camera.orbit`", "--orbit"},
    {"`camera.pose`", "--pose"},
    {"`camera.projection`", "--projection"},
    {"`camera.radius`", "--radius"},
    {"`camera.target`", "--target"},
    {"`camera.transforms`", "--cameras"},
    {"`fill_cache`", "--fill-cache"},
    {"`folder`", "-o"},
    {"`format`", "--format"},
    {"`ground`", "--ground"},
    {"`hour`", "--hour"},
    {"`labels.classes`", "--classes"},
    {"`labels.keypoints`", "--keypoints"},
    {"`labels.previewed`", "--preview-of"},
    {"`limits.file_bytes`", "--max-file"},
    {"`limits.instances`", "--max-instances"},
    {"`limits.keys`", "--max-keys"},
    {"`limits.memory_bytes`", "--memory-limit"},
    {"`limits.nesting`", "--max-nesting"},
    {"`limits.nodes`", "--max-nodes"},
    {"`limits.picture_side`", "--max-picture"},
    {"`limits.texels`", "--max-texels"},
    {"`limits.time`", "--time-limit"},
    {"`limits.vertices`", "--max-vertices"},
    {"`motion.clip`", "--animation"},
    {"`motion.duration`", "--duration"},
    {"`motion.flow_to`", "--flow-to"},
    {"`motion.is_turntable`", "--turntable"},
    {"`motion.joints`", "--joints"},
    {"`motion.time`", "--time"},
    {"`normalize`", "--normalize"},
    {"`outputs.barycentrics`", "--barycentrics"},
    {"`outputs.base_color`", "--base-color"},
    {"`outputs.coordinates`", "--coordinates"},
    {"`outputs.depth`", "--depth"},
    {"`outputs.flow`", "--flow"},
    {"`outputs.ids`", "--ids"},
    {"`outputs.labels`", "--labels"},
    {"`outputs.meta`", "--meta"},
    {"`outputs.normals`", "--normals"},
    {"`outputs.objects`", "--objects"},
    {"`outputs.occlusion`", "--occlusion"},
    {"`outputs.picture`", "-o"},
    {"`outputs.preview`", "--preview"},
    {"`outputs.radiance`", "--radiance"},
    {"`outputs.transforms`", "--transforms"},
    {"`outputs.triangles`", "--triangles"},
    {"`overrule`", "--overrule"},
    {"`packages`", "--package"},
    {"`quality`", "--quality"},
    {"`redo`", "--redo"},
    {"`replace`", "--replace"},
    {"`shadows`", "--shadows"},
    {"`size`", "--size"},
    {"`streaming.max_bytes`", "--world-memory"},
    {"`sun`", "--sun"},
    {"`tracing.bounces`", "--bounces"},
    {"`tracing.denoiser`", "--denoise"},
    {"`tracing.paths`", "--paths"},
    {"`tracing.time`", "--trace-time"},
    {"`unit`", "--scale"},
    {"`up`", "--up"},
    {"`views`", "--views"},
});

}  // namespace

int run_program(int count, char** arguments, const std::function<int()>& work) {
  // Past a limit on file size, or into a closed pipe, a write should fail, so that temporary files
  // are cleared away.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return serve_import(count, arguments) ? 0 : work();
  } catch (const UsageError& error) {
    complain(std::string(error.what()) + " (see spinney --help)");
    return 2;
  } catch (const std::exception& error) {
    complain(error.what());
    // Misuse that starts with an option's name, not a file's, is the command line's fault.
    const auto* own = dynamic_cast<const Error*>(&error);
    return own != nullptr && own->kind() == ErrorKind::misuse && error.what()[0] == '`' ? 2 : 1;
  }
}

JobContext make_context() {
  return {.vulkan = vulkan_backend, .batch_program = "/proc/self/exe", .reword = with_flags};
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("standard output cannot be written: " + std::generic_category().message(errno),
                ErrorKind::system);
  }
}

void complain(std::string_view message) {
  std::fprintf(stderr, "spinney: %s\n", one_line(with_flags(message)).c_str());
}

void warn(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) complain("warning: " + warning);
}

std::string with_flags(std::string_view message) {
  std::string text(message);
  for (const auto& [option, flag] : flags) {
    for (auto at = text.find(option); at != std::string::npos; at = text.find(option, at)) {
      text.replace(at, option.size(), flag);
    }
  }
  return text;
}

}  // namespace spinney::app
