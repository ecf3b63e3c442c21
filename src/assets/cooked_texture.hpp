#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "spinney/assets/texture.hpp"

namespace spinney {

/// Texels lie in upright strips 16 wide, so that a filter's neighbours are near in memory whichever
/// way the surface is turned. A strip has one more column and row, which repeat the texels that
/// come next, round the level's edges. So any 2 × 2 texels are two pairs, `pitch` apart.
struct MipLevel {
  static constexpr int strip_bits = 4;
  static constexpr int strip_width = 1 << strip_bits;
  static constexpr int pitch = strip_width + 1;

  std::int32_t first_texel = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;
  std::int32_t strip_length = 0;

  [[nodiscard]] std::size_t index(int x, int y) const {
    const int texel =
        first_texel + (x >> strip_bits) * strip_length + y * pitch + (x & (strip_width - 1));
    return static_cast<std::size_t>(texel);
  }
  [[nodiscard]] int strip_count() const { return (width + strip_width - 1) >> strip_bits; }
  [[nodiscard]] int end() const { return first_texel + strip_count() * strip_length; }
};

using detail::CookedTexture;

/// What a `Texture` holds. A texel is three channels of ten bits, red lowest. Data is stored as it
/// is. A colour is stored as the square root of its linear value, so that decoding before filtering
/// is one multiplication; ten bits of that tell all 256 sRGB levels apart.
struct detail::CookedTexture {
  static constexpr int channel_bits = 10;
  static constexpr std::uint32_t channel_mask = (1u << channel_bits) - 1;
  static constexpr float channel_one = 1020;  ///< 4 × 255, which keeps eight-bit data exact.

  ColorSpace space = ColorSpace::srgb;
  std::vector<MipLevel> levels;  ///< Down to 1 × 1, but for a plant's cut-out.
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

/// Copies the arrays of a version 1 file, whose levels are rows of 4 × 4 blocks.
[[nodiscard]] Texture copy_blocked_texture(const StoredTexture& stored);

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
