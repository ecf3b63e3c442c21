// The few functions of its C interface are declared here, so that building needs nothing of it.

#include "render/trace/open_image_denoise.hpp"

#include "core/system/shared_library.hpp"

namespace spinney::trace {
namespace {

constexpr int cpu_device = 1;
constexpr int three_floats = 3;

struct OpenImageDenoise {
  using Monitor = bool(void*, double);

  SharedLibrary library{"libOpenImageDenoise.so.2",
                        "pictures with `tracing.denoiser` set to Open Image Denoise"};
  Symbol<void*(int)> new_device{library, "oidnNewDevice"};
  Symbol<void(void*, const char*, int)> set_device_int{library, "oidnSetDeviceInt"};
  Symbol<void(void*, const char*, bool)> set_device_bool{library, "oidnSetDeviceBool"};
  Symbol<void(void*)> commit_device{library, "oidnCommitDevice"};
  Symbol<void(void*)> release_device{library, "oidnReleaseDevice"};
  Symbol<int(void*, const char**)> error_of{library, "oidnGetDeviceError"};
  Symbol<void*(void*, const char*)> new_filter{library, "oidnNewFilter"};
  Symbol<void(void*, const char*, void*, int, std::size_t, std::size_t, std::size_t, std::size_t,
              std::size_t)>
      share_image{library, "oidnSetSharedFilterImage"};
  Symbol<void(void*, const char*, bool)> set_filter_bool{library, "oidnSetFilterBool"};
  Symbol<void(void*, Monitor*, void*)> set_monitor{library, "oidnSetFilterProgressMonitorFunction"};
  Symbol<void(void*)> commit_filter{library, "oidnCommitFilter"};
  Symbol<void(void*)> execute_filter{library, "oidnExecuteFilter"};
  Symbol<void(void*)> release_filter{library, "oidnReleaseFilter"};
};

const OpenImageDenoise& denoise_library() {
  static const OpenImageDenoise library;
  return library;
}

}  // namespace

void check_open_image_denoise() { denoise_library(); }

void open_image_denoise(const Film& film, std::size_t threads, const DrawList& list,
                        std::span<Vec3> light) {
  const float share = 1 / static_cast<float>(film.paths);
  std::vector<Vec3> albedos;
  std::vector<Vec3> normals;
  for (const FilmPixel& pixel : film.pixels) {
    albedos.push_back(glm::min((pixel.diffuse_albedo.light + pixel.glossy_albedo) * share, 1.0f));
    normals.push_back(pixel.normal * share);
  }

  const OpenImageDenoise& api = denoise_library();
  using Handle = std::unique_ptr<void, void (*)(void*)>;
  const Handle device(api.new_device.call(cpu_device), api.release_device.call);
  const auto check = [&] {
    const char* message = nullptr;
    if (api.error_of.call(device.get(), &message) != 0 && !list.is_cancelled()) {
      fail(ErrorKind::system, "Open Image Denoise: {}", message != nullptr ? message : "it failed");
    }
  };
  check();
  api.set_device_int.call(device.get(), "numThreads", static_cast<int>(threads));
  api.set_device_bool.call(device.get(), "setAffinity", false);
  api.commit_device.call(device.get());
  const Handle filter(api.new_filter.call(device.get(), "RT"), api.release_filter.call);
  check();
  const auto give = [&](const char* name, std::span<Vec3> image) {
    api.share_image.call(filter.get(), name, image.data(), three_floats,
                         static_cast<std::size_t>(film.size.width),
                         static_cast<std::size_t>(film.size.height), 0, 0, 0);
  };
  give("color", light);
  give("albedo", albedos);
  give("normal", normals);
  give("output", light);
  api.set_filter_bool.call(filter.get(), "hdr", true);
  api.set_monitor.call(
      filter.get(),
      [](void* own, double) { return !static_cast<const DrawList*>(own)->is_cancelled(); },
      const_cast<DrawList*>(&list));
  api.commit_filter.call(filter.get());
  api.execute_filter.call(filter.get());
  check();
  // Light where there is no surface would show on a transparent background.
  for (std::size_t i = 0; i < light.size(); ++i) {
    if (film.pixels[i].surfaces == 0) light[i] = Vec3(0);
  }
}

}  // namespace spinney::trace
