#pragma once

#include <cstdint>

namespace spinney {

/// What a blended surface does to a sample. Only `normal` takes the colour of fog; the others fade
/// out in it.
enum class Blend : std::uint8_t {
  normal,
  /// Adds light and leaves alpha alone, so a background still shows in full. Where the picture is
  /// transparent, its alpha is at last raised just enough to hold that light.
  additive,
  /// These two darken what is drawn, channel by channel. A background is not yet there, so they
  /// raise alpha by the mean of what they take away, which darkens it in grey.
  subtractive,
  multiplying,
};

}  // namespace spinney
