#include "render/trace/texture_filter.hpp"

#include <algorithm>
#include <bit>

#include "assets/material_maps.hpp"
#include "render/trace/packed_texels.hpp"

namespace spinney::trace {
namespace {

/// Without SSE4, `std::floor` is slow. The number must fit an int.
int floor_of(float number) {
  const int whole = static_cast<int>(number);
  return whole - (static_cast<float>(whole) > number ? 1 : 0);
}

/// The first of two texels along an axis, and the share of the second. A level repeats its first
/// texels after its last, so the second always follows.
[[gnu::always_inline]] inline std::pair<int, float> texels_along(float place, int count, Wrap wrap,
                                                                 Filter filter) {
  constexpr float farthest = 1e9f;
  place = std::abs(place) < farthest ? place : 0;
  if (wrap == Wrap::repeat) {
    place -= static_cast<float>(floor_of(place));
  } else if (wrap == Wrap::mirror) {
    place = std::abs(place - 2 * static_cast<float>(floor_of(place / 2 + 0.5f)));
  }
  const auto last = static_cast<float>(count - 1);
  place *= static_cast<float>(count);
  if (filter == Filter::nearest) return {static_cast<int>(std::clamp(place, 0.0f, last)), 0};
  place = wrap == Wrap::repeat ? place - 0.5f : std::clamp(place - 0.5f, 0.0f, last);
  const int first = floor_of(place);
  return {first < 0 ? count - 1 : first, place - static_cast<float>(first)};
}

}  // namespace

TextureFilter::TextureFilter(const TextureMap& map, const CookedTexture& texture)
    : texture_(&texture),
      sampler_(map.sampler),
      uv_set_(map.uv_set == 1 ? 1 : 0),
      transform_(uv_transform_of(map)) {
  const MipLevel& finest = texture.levels[0];
  texels_ = std::abs(glm::determinant(axes())) * static_cast<float>(finest.width) *
            static_cast<float>(finest.height);
}

[[gnu::always_inline]] inline TextureFilter::Square TextureFilter::square_at(const Vec2& uv,
                                                                             const MipLevel& level,
                                                                             Filter filter) const {
  const Vec2 place = transform_[0] * uv.x + transform_[1] * uv.y + transform_[2];
  const auto [x, right] = texels_along(place.x, level.width, sampler_.wrap_u, filter);
  const auto [y, lower] = texels_along(place.y, level.height, sampler_.wrap_v, filter);
  return {level.index(x, y), {right, lower}};
}

float TextureFilter::alpha_of(const Square& square) const {
  if (texture_->alphas.empty()) return 1;
  const std::uint8_t* top = &texture_->alphas[square.top_left];
  const auto along = [&](const std::uint8_t* row) {
    return static_cast<float>(row[0]) + static_cast<float>(row[1] - row[0]) * square.shares.x;
  };
  const float upper = along(top);
  return (upper + (along(top + MipLevel::pitch) - upper) * square.shares.y) * (1.0f / 255);
}

float TextureFilter::alpha_at(const Vec2& uv) const {
  return alpha_of(square_at(uv, texture_->levels[0], sampler_.magnify));
}

Vec4 TextureFilter::color_at(const Vec2& uv, float footprint) const {
  // Each level has a quarter of the texels, so the level is half of the area's exponent.
  const float texels = footprint * texels_;
  const int exponent = (std::bit_cast<int>(texels) >> 23 & 255) - 127;
  const int last =
      sampler_.mips == MipFilter::none ? 0 : static_cast<int>(texture_->levels.size()) - 1;
  const auto level = static_cast<std::size_t>(std::clamp((exponent + 1) / 2, 0, last));
  const Square square =
      square_at(uv, texture_->levels[level], texels > 1 ? sampler_.minify : sampler_.magnify);

  const bool is_color = texture_->space == ColorSpace::srgb;
  const auto texel = [&](std::size_t offset) {
    const Channels value =
        unshifted_channels<CookedTexture::channel_bits>(
            texture_->texels[square.top_left + offset]) *
        (channel_shifts<CookedTexture::channel_bits> / CookedTexture::channel_one);
    return is_color ? value * value : value;
  };
  return {color_of(bilinear(texel(0), texel(1), texel(MipLevel::pitch), texel(MipLevel::pitch + 1),
                            square.shares)),
          alpha_of(square)};
}

}  // namespace spinney::trace
