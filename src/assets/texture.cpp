#include "spinney/assets/texture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "assets/cooked_texture.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"

namespace spinney {

struct alignas(64) TexelBlock {
  std::array<std::uint32_t, 16> texels{};
};

struct TextureStorage {
  std::vector<TexelBlock> blocks;
  std::vector<std::uint8_t> alphas;

  [[nodiscard]] std::span<std::uint32_t> texels() {
    return {reinterpret_cast<std::uint32_t*>(blocks.data()), blocks.size() * 16};
  }
};

namespace {

constexpr int whole_blocks(int texels) { return (texels + 3) & ~3; }

/// Rounds a value that is not negative, without `lround`'s call into the C library.
std::uint32_t nearest(float value) {
  return static_cast<std::uint32_t>(static_cast<int>(2 * value + 1) / 2);
}

std::uint32_t pack(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  return red | green << CookedTexture::channel_bits | blue << (2 * CookedTexture::channel_bits);
}

std::uint32_t channel(std::uint32_t texel, int which) {
  return (texel >> (which * CookedTexture::channel_bits)) & CookedTexture::channel_mask;
}

/// The stored value for each eight-bit level. It never falls.
std::array<std::uint32_t, 256> stored_values(ColorSpace space) {
  std::array<std::uint32_t, 256> values{};
  for (std::size_t level = 0; level < values.size(); ++level) {
    const float value = static_cast<float>(level) / 255;
    values[level] =
        nearest(CookedTexture::channel_one *
                (space == ColorSpace::srgb ? std::sqrt(linear_from_srgb(value)) : value));
  }
  return values;
}

std::vector<MipLevel> plan_levels(Size size) {
  std::vector<MipLevel> levels = {{0, size.width, size.height, whole_blocks(size.width)}};
  while (levels.back().width > 1 || levels.back().height > 1) {
    const MipLevel above = levels.back();
    const int width = std::max(above.width / 2, 1);
    levels.push_back({above.first_texel + above.pitch * whole_blocks(above.height), width,
                      std::max(above.height / 2, 1), whole_blocks(width)});
  }
  return levels;
}

void store_picture(const Image& image, ColorSpace space, const MipLevel& level,
                   TextureStorage& storage) {
  const std::array<std::uint32_t, 256> stored = stored_values(space);
  const std::span texels = storage.texels();
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      const Pixel pixel = image.at(x, y);
      texels[level.index(x, y)] = pack(stored[pixel.red], stored[pixel.green], stored[pixel.blue]);
      if (!storage.alphas.empty()) storage.alphas[level.index(x, y)] = pixel.alpha;
    }
  }
}

/// The texels of the level above that one texel covers along an axis: two, or parts of three where
/// that level's size is odd.
struct Coverage {
  int first = 0;
  std::size_t count = 0;
  std::array<float, 3> weights{};
};

Coverage coverage_of(int texel, int size_above) {
  if (size_above == 1) return {0, 1, {1}};
  if (size_above % 2 == 0) return {2 * texel, 2, {0.5f, 0.5f}};
  const int size = size_above / 2;
  const auto share = [&](int parts) {
    return static_cast<float>(parts) / static_cast<float>(size_above);
  };
  return {2 * texel, 3, {share(size - texel), share(size), share(texel + 1)}};
}

/// A box filter, in linear light for colours.
void store_smaller_level(const MipLevel& above, const MipLevel& level, ColorSpace space,
                         TextureStorage& storage) {
  const std::span texels = storage.texels();
  const bool has_alpha = !storage.alphas.empty();
  const bool is_color = space == ColorSpace::srgb;
  for (int y = 0; y < level.height; ++y) {
    const Coverage rows = coverage_of(y, above.height);
    for (int x = 0; x < level.width; ++x) {
      const Coverage columns = coverage_of(x, above.width);
      Vec3 sum(0);
      float alpha = 0;
      for (std::size_t row = 0; row < rows.count; ++row) {
        for (std::size_t column = 0; column < columns.count; ++column) {
          const std::size_t index = above.index(columns.first + static_cast<int>(column),
                                                rows.first + static_cast<int>(row));
          const float weight = rows.weights[row] * columns.weights[column];
          const std::uint32_t texel = texels[index];
          const Vec3 value(channel(texel, 0), channel(texel, 1), channel(texel, 2));
          sum += weight * (is_color ? value * value : value);
          if (has_alpha) alpha += weight * static_cast<float>(storage.alphas[index]);
        }
      }
      if (is_color) sum = glm::sqrt(sum);
      texels[level.index(x, y)] = pack(nearest(sum.r), nearest(sum.g), nearest(sum.b));
      if (has_alpha) storage.alphas[level.index(x, y)] = static_cast<std::uint8_t>(nearest(alpha));
    }
  }
}

}  // namespace

TextureCanvas::TextureCanvas(const Image& image, ColorSpace space)
    : cooked_(std::make_shared<CookedTexture>()), storage_(std::make_shared<TextureStorage>()) {
  cooked_->space = space;
  cooked_->levels = plan_levels(image.size);
  storage_->blocks.resize(static_cast<std::size_t>(cooked_->levels.back().first_texel) / 16 + 1);
  cooked_->texels = storage_->texels();
  cooked_->owner = storage_;
  paint(image);
}

void TextureCanvas::paint(const Image& image) {
  const bool has_alpha =
      std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.alpha != 255; });
  storage_->alphas.resize(has_alpha ? storage_->texels().size() : 0);
  const std::vector<MipLevel>& levels = cooked_->levels;
  store_picture(image, cooked_->space, levels[0], *storage_);
  for (std::size_t i = 1; i < levels.size(); ++i) {
    store_smaller_level(levels[i - 1], levels[i], cooked_->space, *storage_);
  }
  cooked_->alphas = storage_->alphas;
  cooked_->version = unique_number();
}

Texture TextureCanvas::texture() const { return CookedTexture::seal(cooked_); }

Texture CookedTexture::seal(std::shared_ptr<const CookedTexture> cooked) {
  Texture texture;
  texture.cooked_ = std::move(cooked);
  return texture;
}

Texture adopt_texture(StoredTexture stored, std::shared_ptr<const void> owner) {
  std::vector<MipLevel> levels =
      plan_levels(limits::checked_picture_size(stored.size.width, stored.size.height));
  const std::size_t count = static_cast<std::size_t>(levels.back().first_texel) + 16;
  if (stored.texels.size() != count || (!stored.alphas.empty() && stored.alphas.size() != count)) {
    fail("its levels need {} texels, but it has {}, and {} alphas", count, stored.texels.size(),
         stored.alphas.size());
  }
  return CookedTexture::seal(std::make_shared<CookedTexture>(
      CookedTexture{stored.space, std::move(levels), stored.texels, stored.alphas, unique_number(),
                    std::move(owner)}));
}

Texture::Texture(const Image& image, ColorSpace space) {
  with_place("Texture", [&] { limits::check_picture(image.size, image.pixels.size()); });
  *this = TextureCanvas(image, space).texture();
}

Size Texture::size() const { return {cooked_->levels[0].width, cooked_->levels[0].height}; }

ColorSpace Texture::color_space() const { return cooked_->space; }

Image Texture::to_image() const {
  std::array<std::uint8_t, CookedTexture::channel_mask + 1> level_of{};
  const std::array<std::uint32_t, 256> stored = stored_values(cooked_->space);
  for (std::size_t level = 0; level < stored.size(); ++level) {
    level_of[stored[level]] = static_cast<std::uint8_t>(level);
  }
  Image image{size(), std::vector<Pixel>(size().area())};
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      const std::size_t index = cooked_->levels[0].index(x, y);
      const std::uint32_t texel = cooked_->texels[index];
      image.at(x, y) = {level_of[channel(texel, 0)], level_of[channel(texel, 1)],
                        level_of[channel(texel, 2)],
                        cooked_->alphas.empty() ? std::uint8_t{255} : cooked_->alphas[index]};
    }
  }
  return image;
}

Texture make_checkerboard(const Checkerboard& board) {
  const Size size = with_place(
      "make_checkerboard", [&] { return limits::checked_picture_size(board.size, board.size); });
  if (board.squares < 1 || board.squares > board.size) {
    fail("make_checkerboard: squares is {}, but must be from 1 to {}", board.squares, board.size);
  }
  const auto to_pixel = [](const Color& color) {
    return Pixel{srgb_level(color.red), srgb_level(color.green), srgb_level(color.blue), 255};
  };
  const Pixel first = to_pixel(board.first);
  const Pixel second = to_pixel(board.second);
  const auto square_at = [&](int pixel) { return pixel * board.squares / board.size; };
  Image image{size, std::vector<Pixel>(size.area())};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image.at(x, y) = (square_at(x) + square_at(y)) % 2 == 0 ? first : second;
    }
  }
  return Texture(image);
}

}  // namespace spinney
