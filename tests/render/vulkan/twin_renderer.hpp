#pragma once

#include <string>

#include "render/cpu/cpu_renderer.hpp"
#include "render/vulkan/vulkan_renderer.hpp"

namespace spinney::test {

/// The first three are shares of pixels.
struct Tolerance {
  double ids = 0.002;    ///< That show another object, or whose depth is off by more than 0.1%.
  double color = 0.005;  ///< That differ by more than 8 levels, with colour weighted by alpha.
  /// Most pixels there are partly covered, and a device chooses where in them to look up shadows.
  double color_among_plants = 0.02;
  /// In levels: the mean difference of any channel, over the other pixels that show something. It
  /// has its sign, so noise at edges cancels and an error that is the same everywhere does not.
  double mean = 0.25;
};

/// Throws if the pixels of `actual`, which lie as the target's do, are not close enough to those.
void compare_pictures(const Target& expected, std::span<const Pixel> actual, double share,
                      double mean);

/// Draws each list with both renderers, under the validation layer, and gives the CPU's picture.
/// Throws if they disagree: first in ids and depth, and then in colour.
class TwinRenderer final : public Renderer {
 public:
  explicit TwinRenderer(Workers& workers, const Tolerance& tolerance = {})
      : cpu_(workers), gpu_({.validate = true}), tolerance_(tolerance) {}

  std::shared_ptr<Fence> draw(const DrawList& list) override;

 private:
  void compare_surfaces(Pass pass);
  void compare_colors(const DrawList& list);

  cpu::CpuRenderer cpu_;
  vulkan::VulkanRenderer gpu_;
  Tolerance tolerance_;
};

}  // namespace spinney::test
