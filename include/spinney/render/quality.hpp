#pragma once

#include <cstdint>
#include <optional>

#include "spinney/core/units.hpp"

namespace spinney {

/// How light is worked out. The last two trace rays on the CPU, whatever the backend. In them,
/// every light and every mesh casts shadows, whatever their flags say. Only colour and radiance
/// depend on it.
enum class Quality : std::uint8_t {
  fast,  ///< The rasterizer alone.
  good,  ///< The rasterizer, with traced shadows, occlusion, bounces and reflections.
  best,  ///< A path tracer.
};

enum class Denoiser : std::uint8_t {
  none,
  built_in,
  /// Version 2, which must be installed. Its bytes may depend on the processor.
  open_image_denoise,
};

/// The settings of the traced qualities. `Quality::fast` ignores them.
struct Tracing {
  static constexpr int usual_paths = 64;
  static constexpr int max_paths = 1 << 18;
  static constexpr int max_bounces = 1024;

  /// For each pixel, from 1 to `max_paths`. Without it, 64 for `best` and 1 for `good`.
  std::optional<int> paths{};
  /// 0 is direct light only. Without it, 16 for `best` and 6 for `good`.
  std::optional<int> bounces{};
  /// For `best`: traces for about this long, or until it has `paths` if that is given too. The
  /// bytes then depend on the machine's speed.
  std::optional<Duration> time{};
  Denoiser denoiser = Denoiser::built_in;  ///< For `best`.
  std::uint32_t seed = 0;                  ///< Another gives other noise.
  /// For `best`: adds the paths to those of the engine's last picture, if that had the same camera
  /// and size. The scene and its light must not have changed since. A lens that distorts, and
  /// blur, start afresh.
  bool refines = false;

  bool operator==(const Tracing&) const = default;
};

}  // namespace spinney
