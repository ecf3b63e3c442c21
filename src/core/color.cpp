#include "spinney/core/color.hpp"

#include <algorithm>
#include <array>

#include "core/affine.hpp"
#include "core/srgb.hpp"

namespace spinney {

float linear_from_srgb(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

float srgb_from_linear(float linear) {
  return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

std::uint8_t srgb_level(float linear) {
  return static_cast<std::uint8_t>(
      std::lround(255 * srgb_from_linear(std::clamp(linear, 0.0f, 1.0f))));
}

SrgbDecoder::SrgbDecoder() {
  static const auto linear = [] {
    std::array<float, 256> table{};
    for (std::size_t level = 0; level < table.size(); ++level) {
      table[level] = linear_from_srgb(static_cast<float>(level) / 255);
    }
    return table;
  }();
  linear_ = linear.data();
}

Pixel straight_pixel(const Vec4& premultiplied) {
  const auto alpha = static_cast<std::uint8_t>(std::lround(255 * std::min(premultiplied.a, 1.0f)));
  if (alpha == 0) return {};
  const Vec4 color = premultiplied / premultiplied.a;
  return {srgb_level(color.r), srgb_level(color.g), srgb_level(color.b), alpha};
}

bool is_valid(const Color& color) {
  return is_finite(to_vector(color)) && std::min({color.red, color.green, color.blue}) >= 0;
}

Color srgb(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
  const auto decode = [](float level) { return linear_from_srgb(level / 255); };
  return {decode(red), decode(green), decode(blue)};
}

}  // namespace spinney
