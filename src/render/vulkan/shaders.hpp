#pragma once

#include <cstdint>
#include <span>

namespace spinney::vulkan {

/// In the order of cmake/shaders.cmake, which compiles them and defines `code_of`.
enum class Shader : std::uint8_t {
  triangle,
  stroke,
  whole_view,
  color,
  dissolving_color,
  terrain_color,
  surfaces,
  terrain_surfaces,
  shadow,
  dissolving_shadow,
  background,
  load_depth,
  resolve,
  resolve_samples,
  blur,
  none,
};

[[nodiscard]] std::span<const std::uint32_t> code_of(Shader shader);

}  // namespace spinney::vulkan
