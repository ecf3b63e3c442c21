#pragma once

#include <cstdint>
#include <variant>

#include "spinney/core/color.hpp"

namespace spinney {

/// How radiance is fitted into what a screen can show, before sRGB encoding.
enum class ToneMap : std::uint8_t {
  neutral,  ///< Khronos PBR Neutral, which keeps base colours true.
  aces,     ///< ACES filmic, as three.js has it.
  none,     ///< A clamp.
};

/// The picture's alpha is 0 where nothing is drawn.
struct TransparentBackground {};

/// The environment shows behind the scene, tone mapped like it.
struct EnvironmentBackground {};

/// A colour comes out as it is given: it is neither exposed nor tone mapped.
using Background = std::variant<TransparentBackground, EnvironmentBackground, Color>;

}  // namespace spinney
