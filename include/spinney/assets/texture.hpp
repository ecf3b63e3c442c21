#pragma once

#include <cstdint>
#include <memory>

#include "spinney/core/color.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

namespace detail {
struct CookedTexture;
}

/// What a picture's red, green and blue mean. Alpha is always linear.
enum class ColorSpace : std::uint8_t {
  srgb,    ///< Colours: base colour and emissive maps.
  linear,  ///< Data: normal, metallic-roughness and occlusion maps.
};

/// A picture and its mip levels. Copies share their memory. It is immutable, unless it is a
/// `RenderTarget`'s.
class Texture {
 public:
  /// Throws if a side is 0 or past 16384, or if the pixels are not as many as the size says.
  explicit Texture(const Image& image, ColorSpace space = ColorSpace::srgb);

  [[nodiscard]] Size size() const;
  [[nodiscard]] ColorSpace color_space() const;

  /// The picture that it was made from, exactly.
  [[nodiscard]] Image to_image() const;

 private:
  friend struct detail::CookedTexture;
  Texture() = default;
  std::shared_ptr<const detail::CookedTexture> cooked_;
};

struct Checkerboard {
  int size = 256;        ///< Pixels along a side.
  int squares = 8;       ///< Along a side.
  Color first{1, 1, 1};  ///< The top left square.
  Color second{0.2f, 0.2f, 0.2f};
};

/// Throws unless `squares` is from 1 to `size`.
[[nodiscard]] Texture make_checkerboard(const Checkerboard& board = {});

}  // namespace spinney
