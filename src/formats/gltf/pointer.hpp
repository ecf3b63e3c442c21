#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "assets/animated_properties.hpp"

// The JSON pointers of KHR_animation_pointer.

namespace spinney::gltf {

/// What comes before an object's index, by `PointerTarget`.
inline constexpr std::array<std::string_view, 4> pointer_starts = {
    "/nodes/", "/materials/", "/extensions/KHR_lights_punctual/lights/", "/cameras/"};

/// With the file's index, and without keys. Empty if it leads into no such object.
[[nodiscard]] inline std::optional<PointerChannel> parse_pointer(std::string_view pointer) {
  for (std::size_t i = 0; i < pointer_starts.size(); ++i) {
    if (!pointer.starts_with(pointer_starts[i])) continue;
    const std::string_view rest = pointer.substr(pointer_starts[i].size());
    const std::size_t slash = rest.find('/');
    const std::optional<std::size_t> index = pointer_index_of(rest.substr(0, slash));
    if (!index || slash == std::string_view::npos) return {};
    return PointerChannel{static_cast<PointerTarget>(i), *index,
                          std::string(rest.substr(slash + 1))};
  }
  return {};
}

[[nodiscard]] inline std::string pointer_to(PointerTarget target, std::size_t index,
                                            const std::string& path) {
  return std::string(pointer_starts[static_cast<std::size_t>(target)]) + std::to_string(index) +
         '/' + path;
}

}  // namespace spinney::gltf
