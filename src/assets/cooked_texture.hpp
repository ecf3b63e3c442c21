#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "spinney/assets/texture.hpp"

namespace spinney {

/// Texels lie in blocks of 4 × 4, one cache line each, so that a filter's neighbours are near in
/// memory whichever way the surface is turned.
struct MipLevel {
  std::int32_t first_texel = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;
  std::int32_t pitch = 0;  ///< The width, rounded up to whole blocks.

  [[nodiscard]] std::size_t index(int x, int y) const {
    const int texel = first_texel + (y & ~3) * pitch + (y & 3) * 4 + (x & ~3) * 4 + (x & 3);
    return static_cast<std::size_t>(texel);
  }
};

/// What a `Texture` holds. A texel is three channels of ten bits, red lowest. Data is stored as it
/// is. A colour is stored as the square root of its linear value, so that decoding before filtering
/// is one multiplication; ten bits of that tell all 256 sRGB levels apart.
struct CookedTexture {
  static constexpr int channel_bits = 10;
  static constexpr std::uint32_t channel_mask = (1u << channel_bits) - 1;
  static constexpr float channel_one = 1020;  ///< 4 × 255, which keeps eight-bit data exact.

  ColorSpace space = ColorSpace::srgb;
  std::vector<MipLevel> levels;  ///< Down to 1 × 1.
  std::span<const std::uint32_t> texels;
  /// A plane of its own, so that alpha tests read a quarter as much. It is indexed as `texels` is,
  /// and is empty if the picture is opaque.
  std::span<const std::uint8_t> alphas;
  std::uint64_t version = 0;  ///< As in `CookedGeometry`.
  std::shared_ptr<const void> owner;

  [[nodiscard]] static const CookedTexture& of(const Texture& texture) { return *texture.cooked_; }
  [[nodiscard]] static Texture seal(std::shared_ptr<const CookedTexture> cooked);
};

/// A cooked texture as a file has it: views that nobody has checked yet.
struct StoredTexture {
  Size size;
  ColorSpace space = ColorSpace::srgb;
  std::span<const std::uint32_t> texels;
  std::span<const std::uint8_t> alphas;
};

/// Uses the arrays in place, and throws unless they fit the size. `owner` keeps them alive.
[[nodiscard]] Texture adopt_texture(StoredTexture stored, std::shared_ptr<const void> owner);

struct TextureStorage;

/// Makes a texture, and can paint another picture of the same size into it.
class TextureCanvas {
 public:
  TextureCanvas(const Image& image, ColorSpace space);

  /// Every copy of the texture changes.
  void paint(const Image& image);

  [[nodiscard]] Texture texture() const;

 private:
  std::shared_ptr<CookedTexture> cooked_;
  std::shared_ptr<TextureStorage> storage_;
};

}  // namespace spinney
