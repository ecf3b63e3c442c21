#include "spinney/assets/texture.hpp"

#include <array>

#include "assets/mip_levels.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"

namespace spinney {

namespace {

void check_texel_count(const StoredTexture& stored, std::size_t count) {
  if (stored.texels.size() != count || (!stored.alphas.empty() && stored.alphas.size() != count)) {
    fail("its levels need {} texels, but it has {}, and {} alphas", count, stored.texels.size(),
         stored.alphas.size());
  }
}

std::vector<MipLevel> levels_of(const StoredTexture& stored) {
  return plan_levels(limits::checked_picture_size(stored.size.width, stored.size.height));
}

Size in_whole_blocks(const MipLevel& level) {
  return {(level.width + 3) & ~3, (level.height + 3) & ~3};
}

}  // namespace

TextureCanvas::TextureCanvas(const Image& image, ColorSpace space)
    : cooked_(std::make_shared<CookedTexture>()), storage_(std::make_shared<TextureStorage>()) {
  cooked_->space = space;
  cooked_->levels = plan_levels(image.size);
  cooked_->owner = storage_;
  paint(image);
}

void TextureCanvas::paint(const Image& image) {
  store_levels(image, cooked_->space, cooked_->levels, *storage_);
  cooked_->texels = storage_->texels;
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
  std::vector<MipLevel> levels = levels_of(stored);
  check_texel_count(stored, static_cast<std::size_t>(levels.back().end()));
  return CookedTexture::seal(std::make_shared<CookedTexture>(
      CookedTexture{stored.space, std::move(levels), stored.texels, stored.alphas, unique_number(),
                    std::move(owner)}));
}

Texture copy_blocked_texture(const StoredTexture& stored) {
  const std::vector<MipLevel> levels = levels_of(stored);
  std::size_t count = 0;
  for (const MipLevel& level : levels) count += in_whole_blocks(level).area();
  check_texel_count(stored, count);

  const auto storage = std::make_shared<TextureStorage>();
  storage->resize(levels, !stored.alphas.empty());
  std::size_t first = 0;
  for (const MipLevel& level : levels) {
    const Size blocked = in_whole_blocks(level);
    for (int y = 0; y < level.height; ++y) {
      for (int x = 0; x < level.width; ++x) {
        const std::size_t from =
            first + blocked.index((x & ~3) * 4 + (y & 3) * 4 + (x & 3), y & ~3);
        storage->texels[level.index(x, y)] = stored.texels[from];
        if (!stored.alphas.empty()) storage->alphas[level.index(x, y)] = stored.alphas[from];
      }
    }
    storage->repeat_edges(level);
    first += blocked.area();
  }
  return adopt_texture({stored.size, stored.space, storage->texels, storage->alphas}, storage);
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
      image.at(x, y) = {level_of[channel_of(texel, 0)], level_of[channel_of(texel, 1)],
                        level_of[channel_of(texel, 2)],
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
